// Which of many big numbers share a device next.
#pragma once

#include "big_factors/attempts.hpp"
#include "runtime/session.hpp"

namespace gpuprimes {

/// No round is planned to take longer. So rows keep coming, and the hardest numbers end up alone.
inline constexpr double kRoundSeconds = 2;

struct RoundPlan {
  std::vector<Attempt*> attempts;  ///< In their order.
  Range curves;
  std::vector<Attempt*> for_host;  ///< Others that are due for sieving, which can be done meanwhile.
};

/// Starts a GPU, if so many samples like this one would gain from it.
void prepare_for_rounds(Session& session, std::span<Attempt> sample, uint64_t samples, uint64_t memory);

/// Empty if no device would gain from taking several of them together. `memory` is for sieving a number
/// alone, and `memory_beside` for sieving one during the round.
std::optional<RoundPlan> plan_round(Session& session, std::span<Attempt> attempts, uint64_t memory,
                                    uint64_t memory_beside);

}  // namespace gpuprimes
