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
  std::vector<Attempt*> due;  ///< Others that have had all their curves, which the host can sieve meanwhile.
};

/// Starts a GPU meanwhile, if so many samples like this one would gain from it.
void expect_rounds(Session& session, std::span<Attempt> sample, uint64_t samples, uint64_t memory);

/// Empty if no device would gain from taking several of them together. `memory` is for sieving.
std::optional<RoundPlan> plan_round(Session& session, std::span<Attempt> attempts, uint64_t memory);

}  // namespace gpuprimes
