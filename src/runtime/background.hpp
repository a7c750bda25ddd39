// Long work on host threads that no pipeline runs, such as building a table. Whoever waits for it can still
// report progress and be stopped.
#pragma once

#include <chrono>
#include <functional>
#include <mutex>

#include "core/parallel.hpp"

namespace gpuprimes {

/// How the work tells of its progress, and learns that it is no longer wanted. Any thread may call it.
class Milestones {
 public:
  struct Unwanted {};

  void expect(std::uint64_t count) { expected_ = count; }
  /// Throws Unwanted to end the work.
  void pass() {
    ++passed_;
    if (unwanted_) throw Unwanted{};
  }
  [[nodiscard]] double share_passed() const {
    return std::min(static_cast<double>(passed_) / static_cast<double>(expected_ + 1), 1.0);
  }
  void abandon() { unwanted_ = true; }

 private:
  std::atomic<std::uint64_t> expected_ = 0;
  std::atomic<std::uint64_t> passed_ = 0;
  std::atomic<bool> unwanted_ = false;
};

/// Is given the share that is done, and throws to stop waiting.
using WhileWaiting = std::function<void(double share)>;

/// Thread-safe. Destroying it ends the work at its next milestone.
template <typename Result>
class Background {
 public:
  /// Work that is `brief` is not worth a thread of its own, if someone is waiting for it anyway.
  Background(bool brief, std::function<Result(Milestones&)> work) : brief_(brief), work_(std::move(work)) {}
  ~Background() { milestones_.abandon(); }
  Background(const Background&) = delete;
  Background& operator=(const Background&) = delete;

  void start() { started(true); }

  [[nodiscard]] bool has_ended() {
    const std::scoped_lock lock(mutex_);
    return result_.valid() && result_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  }

  const Result& wait(const WhileWaiting& while_waiting) {
    const std::shared_future<Result> result = started(!brief_);
    while (result.wait_for(std::chrono::milliseconds(20)) == std::future_status::timeout)
      while_waiting(milestones_.share_passed());
    return result.get();
  }

 private:
  std::shared_future<Result> started(bool beside) {
    const std::scoped_lock lock(mutex_);
    if (!result_.valid()) result_ = start_beside(beside ? 2 : 1, [this] { return work_(milestones_); });
    return result_;
  }

  bool brief_;
  std::function<Result(Milestones&)> work_;
  Milestones milestones_;
  std::mutex mutex_;
  std::shared_future<Result> result_;  // last, so that it waits for the work while the rest still exists
};

}  // namespace gpuprimes
