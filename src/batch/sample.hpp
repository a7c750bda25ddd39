#pragma once

#include <random>
#include <vector>

#include "core/integers.hpp"

namespace gpuprimes {

/// For holding a device against the host. They are the same in every run.
inline std::vector<uint64_t> odd_numbers_of_every_length(size_t count) {
  std::mt19937_64 random(1);
  std::vector<uint64_t> numbers(count);
  for (size_t i = 0; i < count; ++i) numbers[i] = (random() >> (i % 64)) | 1U;
  return numbers;
}

}  // namespace gpuprimes
