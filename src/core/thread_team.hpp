#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>

#include "core/parallel.hpp"

namespace gpuprimes {

/// Like parallel_for, for rounds of work so short that starting threads for each would cost more than it
/// does.
class ThreadTeam {
 public:
  /// `threads` counts the calling thread. The others start when they are first needed.
  explicit ThreadTeam(std::uint64_t threads);
  /// For use on this thread only. Steps that take turns then have one team, which stays awake and has their
  /// data in its caches.
  static std::shared_ptr<ThreadTeam> shared(std::uint64_t threads);
  ThreadTeam(const ThreadTeam&) = delete;
  ThreadTeam& operator=(const ThreadTeam&) = delete;
  ~ThreadTeam();

  [[nodiscard]] std::uint64_t members() const { return members_; }
  /// Calls `work` with each number below `jobs`, which is at most twice the members, and passes on what it
  /// throws.
  void run(std::uint64_t jobs, const std::function<void(std::uint64_t)>& work);

 private:
  void help(std::uint64_t member);
  void take_jobs(std::uint64_t member);
  void wait_until(std::condition_variable& change, const std::function<bool()>& is_ready);
  void announce(std::condition_variable& change);

  std::uint64_t members_;
  std::mutex mutex_;
  std::condition_variable jobs_offered_;
  std::condition_variable jobs_finished_;
  const std::function<void(std::uint64_t)>* work_ = nullptr;
  std::exception_ptr failure_;              ///< The latest.
  std::atomic<std::uint64_t> untaken_ = 0;  ///< A bit for each job.
  std::atomic<std::uint64_t> jobs_each_ = 1;
  std::atomic<std::uint64_t> unfinished_ = 0;
  std::atomic<bool> dismissed_ = false;
  std::vector<std::future<void>> helpers_;  // last, so that they end before the rest does
};

}  // namespace gpuprimes
