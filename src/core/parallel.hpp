// The one way to put host threads to work outside a pipeline. `threads` counts the calling thread.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <future>
#include <utility>
#include <vector>

namespace gpuprimes {

/// For work beside the lanes of a device. A lane that loses its core leaves the device idle, so where cores
/// are many, some stay free.
inline std::uint64_t threads_beside_lanes(std::uint64_t threads) {
  return threads < 8 ? threads : threads - threads / 4;
}

/// Starts `work` on another thread. With one thread, or if no other can be started, `get` does the work.
template <typename Work>
auto start_beside(std::uint64_t threads, Work work) {
  return std::async(threads > 1 ? std::launch::async | std::launch::deferred : std::launch::deferred,
                    std::move(work));
}

/// Calls `work` with each number below `jobs`, and passes on what it throws.
template <typename Work>
void parallel_for(std::uint64_t jobs, std::uint64_t threads, const Work& work) {
  std::atomic<std::uint64_t> next = 0;
  const auto take_jobs = [&] {
    for (std::uint64_t job = next++; job < jobs; job = next++) work(job);
  };
  std::vector<std::future<void>> others;
  for (std::uint64_t thread = 1; thread < std::min(jobs, threads); ++thread) {
    others.push_back(start_beside(threads, take_jobs));
  }
  take_jobs();
  for (std::future<void>& other : others) other.get();
}

}  // namespace gpuprimes
