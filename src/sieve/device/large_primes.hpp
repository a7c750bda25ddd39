#pragma once

#include "sieve/device/segment_sieve.hpp"

namespace gpuprimes {

/// Makes the sieving primes above a limit on the device, and crosses off their multiples in a window.
class LargePrimes {
 public:
  /// `program` is kernels/sieve/large_primes.cl, and `sieve` has wheel 30 and no origin. If the primes need
  /// more than `most_bytes`, each window makes them anew in slices.
  LargePrimes(opencl::Queue& queue, opencl::Program program, SegmentSieve& sieve, uint64_t above,
              uint64_t expected_root, uint64_t most_bytes);

  void cross_off(const Planes& window, const PlaneTable& table, const Selection& selection);

 private:
  void make_primes(Range range);
  void cross_off_member(const Planes& window, u128 first_number, uint32_t residues, uint64_t largest_prime);

  opencl::Queue& queue_;
  opencl::Program program_;
  SegmentSieve& sieve_;
  uint64_t above_;
  uint64_t expected_root_;
  uint64_t slice_span_;
  PlaneTable every_prime_;
  Planes primes_;
};

}  // namespace gpuprimes
