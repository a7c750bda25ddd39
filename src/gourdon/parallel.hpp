#pragma once

#include <atomic>
#include <future>
#include <vector>

#include "math/integers.hpp"

namespace gpuprimes::gourdon {

/// Calls `work` with each number below `jobs`, on up to `threads` threads, this one included.
template <typename Work>
void run_in_parallel(uint64_t jobs, uint64_t threads, const Work& work) {
  std::atomic<uint64_t> next = 0;
  const auto take_jobs = [&] {
    for (uint64_t job = next++; job < jobs; job = next++) work(job);
  };
  std::vector<std::future<void>> others;
  // This policy falls back on the calling thread if no other can be started.
  for (uint64_t thread = 1; thread < std::min(jobs, threads); ++thread)
    others.push_back(std::async(take_jobs));
  take_jobs();
  for (std::future<void>& other : others) other.get();
}

}  // namespace gpuprimes::gourdon
