#pragma once

#include <cstddef>
#include <future>
#include <vector>

namespace gpuprimes::cli {

/// Calls work(0) up to work(count - 1), each on its own thread, and passes on what they throw.
template <typename Work>
void in_parallel(size_t count, const Work& work) {
  std::vector<std::future<void>> others;
  for (size_t index = 1; index < count; ++index) {
    others.push_back(std::async(std::launch::async, [&work, index] { work(index); }));
  }
  if (count > 0) work(0);
  for (std::future<void>& other : others) other.get();
}

}  // namespace gpuprimes::cli
