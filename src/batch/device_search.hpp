#pragma once

#include "batch/factor.cl.hpp"
#include "opencl/queue.hpp"

namespace gpuprimes {

/// Finds the prime factors of numbers of one width on a device, in the rounds of kernels/batch/factor.cl.
class DeviceSearch {
 public:
  /// Those of kernels/batch for numbers of so many words.
  struct Programs {
    uint64_t words = 1;
    opencl::Program testing;
    opencl::Program factoring;
  };

  /// The device's memory for one number of so many words.
  static constexpr uint64_t bytes_each(uint64_t words) {
    return 16 * words + 4 * words * FACTOR_SLOTS(words) + 2 * sizeof(Search) + sizeof(Split) +
           sizeof(Untested) + 5;
  }

  DeviceSearch(opencl::Queue& queue, const Programs& programs);

  /// The slots of the numbers, which are given word by word. They are unchecked, and last until the next
  /// call.
  std::span<const uint32_t> find_factors(std::span<const uint64_t> numbers);

 private:
  RoundCounts read_counts(uint64_t searches_before);
  RoundCounts test_rests(uint64_t searches_before);
  RoundCounts run_round(uint64_t searches, size_t level, uint64_t first_curve, uint64_t curves_each);

  opencl::Queue& queue_;
  opencl::Program testing_;
  opencl::Program program_;
  uint64_t words_;
  uint64_t divisor_count_ = 0;
  opencl::Buffer<Divisor> divisors_;
  opencl::Buffer<uint64_t> numbers_;
  opencl::Buffer<uint64_t> steps_;
  opencl::Buffer<uint32_t> slots_;
  opencl::Buffer<Search> searches_;
  opencl::Buffer<Search> next_searches_;
  opencl::Buffer<uint32_t> is_split_;
  opencl::Buffer<Split> splits_;
  opencl::Buffer<Untested> untested_;
  opencl::Buffer<uint64_t> rests_;
  opencl::Buffer<uint8_t> verdicts_;
  opencl::Buffer<RoundCounts> counts_;
  std::vector<uint32_t> slots_on_host_;
  PayloadOf<uint32_t> pinned_;
};

}  // namespace gpuprimes
