#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>

#include "core/parallel.hpp"

namespace gpuprimes {

/// Like parallel_for, for rounds of work so short that starting threads for each would cost more than it
/// does.
class ThreadTeam {
 public:
  /// `threads` counts the calling thread. The others start when they are first needed.
  explicit ThreadTeam(std::uint64_t threads) : threads_(threads) {}
  ThreadTeam(const ThreadTeam&) = delete;
  ThreadTeam& operator=(const ThreadTeam&) = delete;
  ~ThreadTeam() {
    const std::lock_guard lock(mutex_);
    dismissed_ = true;
    jobs_offered_.notify_all();
  }

  /// Calls `work`, which must not throw, with each number below `jobs`.
  void run(std::uint64_t jobs, const std::function<void(std::uint64_t)>& work) {
    while (helpers_.size() + 1 < std::min(jobs, threads_))
      helpers_.push_back(start_beside(threads_, [this] { help(); }));
    std::unique_lock lock(mutex_);
    work_ = &work;
    untaken_ = unfinished_ = jobs;
    jobs_offered_.notify_all();
    take_jobs(lock);
    jobs_finished_.wait(lock, [&] { return unfinished_ == 0; });
  }

 private:
  void help() {
    std::unique_lock lock(mutex_);
    while (!dismissed_) {
      jobs_offered_.wait(lock, [&] { return untaken_ != 0 || dismissed_; });
      take_jobs(lock);
    }
  }

  void take_jobs(std::unique_lock<std::mutex>& lock) {
    while (untaken_ != 0) {
      const std::uint64_t job = --untaken_;
      lock.unlock();
      (*work_)(job);
      lock.lock();
      if (--unfinished_ == 0) jobs_finished_.notify_one();
    }
  }

  std::uint64_t threads_;
  std::mutex mutex_;
  std::condition_variable jobs_offered_;
  std::condition_variable jobs_finished_;
  const std::function<void(std::uint64_t)>* work_ = nullptr;
  std::uint64_t untaken_ = 0;
  std::uint64_t unfinished_ = 0;
  bool dismissed_ = false;
  std::vector<std::future<void>> helpers_;  // last, so that they end before the rest does
};

}  // namespace gpuprimes
