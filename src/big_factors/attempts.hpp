// Many big numbers, each of which a host thread takes as far as short steps go.
#pragma once

#include "big_factors/big_factoring.hpp"

namespace gpuprimes {

/// The work on one number, and the time that it may still take.
struct Attempt {
  const Integer* number = nullptr;
  double seconds_left = 0;
  std::optional<BigFactoring> factoring{};
  bool is_away = false;  ///< A crew has it, so nothing else here may be read.

  BigFactoring& begun() { return factoring ? *factoring : factoring.emplace(*number); }
  [[nodiscard]] bool is_over() const {
    return factoring && (factoring->state.rests.empty() || seconds_left <= 0);
  }
  /// On this thread, as far as such steps and its time go.
  void advance(BigFactoring::Reach reach, const StopCheck& check_stop, uint64_t memory);
};

/// Positions are indices. A part says only that its attempts have gone as far as they can.
class AttemptTask final : public HostTask {
 public:
  AttemptTask(std::span<Attempt* const> attempts, BigFactoring::Reach reach, uint64_t memory)
      : attempts_(attempts), reach_(reach), memory_(memory) {}

  [[nodiscard]] Range positions() const override { return {0, attempts_.size() - 1}; }
  [[nodiscard]] std::unique_ptr<Worker> host_worker(const WorkerSettings& settings) const override;

 private:
  std::span<Attempt* const> attempts_;
  BigFactoring::Reach reach_;
  uint64_t memory_;
};

}  // namespace gpuprimes
