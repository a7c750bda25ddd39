// Host threads that advance big numbers while their caller waits for a device. One number may take them
// longer than one wait, so they keep what they have begun.
#pragma once

#include <condition_variable>
#include <mutex>
#include <set>

#include "big_factors/attempts.hpp"
#include "core/parallel.hpp"

namespace gpuprimes {

/// Destroying it stops the work at once. What is unfinished can be taken up later, and so can any failure.
class AttemptCrew {
 public:
  /// The threads share the memory. A crew of one leaves that thread to its caller, and does nothing.
  AttemptCrew(uint64_t threads, BigFactoring::Reach reach, uint64_t memory);
  ~AttemptCrew();
  AttemptCrew(const AttemptCrew&) = delete;
  AttemptCrew& operator=(const AttemptCrew&) = delete;

  /// What each number may take. It is 0 for a crew that does nothing.
  [[nodiscard]] uint64_t memory_each() const { return threads_ == 1 ? 0 : memory_; }
  /// They are begun in this order. The caller must leave them alone until it has recalled them.
  void lend(std::span<Attempt* const> attempts);
  /// Takes back all but those that are being worked on, which it marks as away.
  void recall();

 private:
  void work();

  uint64_t threads_;
  BigFactoring::Reach reach_;
  uint64_t memory_;
  std::vector<Attempt*> away_;

  std::mutex mutex_;
  std::condition_variable has_work_;
  std::vector<Attempt*> lent_;  ///< The next is the last.
  std::set<Attempt*> in_hand_;
  std::atomic<bool> is_dismissed_ = false;
  std::vector<std::future<void>> members_;
};

}  // namespace gpuprimes
