#pragma once

#include "sieve/device/planes.hpp"

namespace gpuprimes {

/// kernels/sieve/sieve.cl, compiled for one shape and wheel.
struct SieveProgram {
  SieveShape shape;
  uint32_t wheel = kWheel;
  opencl::Program program;
};

/// What the kernel adds to a buffer that holds a 64-bit count and then a 128-bit sum.
enum class Totals : uint32_t { none = 0, count = 1, count_and_sum = 2 };

/// Launches the local-memory sieve, and keeps its table of sieving primes.
class SegmentSieve {
 public:
  /// The table grows with the ranges, but not in advance beyond `expected_limit`.
  /// A `skew` below 1000 moves all boundaries down by that many turns of the wheel.
  SegmentSieve(opencl::Queue& queue, SieveProgram program, uint64_t expected_limit, uint32_t skew,
               uint64_t threads);

  [[nodiscard]] Planes lay_out(Range range, const PlaneTable& table) const;

  /// Crosses off the multiples of the primes up to `limit`. The range starts at kFirstDeviceNumber or later.
  void run(const Planes& planes, const PlaneTable& table, uint64_t limit, Totals wanted = Totals::none,
           const opencl::Buffer& totals = {});

 private:
  using Buffer = opencl::Buffer;

  void extend_table(uint64_t limit);
  [[nodiscard]] uint32_t primes_up_to(uint64_t limit) const;

  opencl::Queue& queue_;
  SieveProgram program_;
  uint64_t expected_limit_;
  uint32_t skew_;
  uint64_t threads_;
  opencl::Kernel<Buffer, uint32_t, Buffer> make_table_;
  opencl::Kernel<uint64_t, uint64_t, uint64_t, Buffer, uint32_t, uint32_t, Buffer, uint32_t, uint32_t,
                 uint32_t, Buffer, uint32_t, uint32_t, uint32_t, uint32_t, Buffer, uint32_t, Buffer, Totals>
      sieve_;
  std::vector<uint32_t> primes_;
  uint64_t primes_limit_ = 0;
  Buffer plain_primes_;
  Buffer table_;
};

}  // namespace gpuprimes
