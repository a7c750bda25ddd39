#pragma once

#include <array>
#include <span>
#include <vector>

#include "sieve/host/cache_fit.hpp"

namespace gpuprimes {

/// Sieves one residue class of a wheel at a time. In such a plane a prime's multiples are every pth bit.
///
/// Bit k stands for the start (first_turn + k) * wheel + residue. It is set if a member of the pattern at
/// that start has a sieving prime as a factor, so a sieving prime is crossed off as well.
class PlaneSieve {
 public:
  static constexpr uint64_t kLargestPrime = 1U << 24U;
  /// A residue and a member's offset add up to less than this.
  static constexpr uint64_t kOffsetLimit = 1U << 20U;

  /// Planes are made of whole runs.
  struct alignas(64) Run {
    std::array<uint32_t, 128> words;
  };
  static constexpr size_t kRunBytes = sizeof(Run);
  /// So many runs after a plane may be overwritten.
  static constexpr size_t kSpareRuns = 32;

  explicit PlaneSieve(CacheFit fit) : fit_(fit) {}

  /// The wheel is a multiple of 30. The sieving primes are those up to `limit` that do not divide it.
  void aim(uint32_t wheel, u128 first_turn, uint64_t limit);
  [[nodiscard]] std::span<const uint32_t> primes() const { return std::span(primes_).first(origins_.size()); }

  void sieve(std::span<Run> plane, uint32_t residue, std::span<const uint32_t> pattern);

 private:
  void make_tables(uint32_t wheel, uint64_t limit);
  void sieve_member(std::span<Run> plane, uint32_t offset);
  /// Sets next_ for these of the primes.
  std::span<uint32_t> find_first_bits(size_t begin, size_t end, uint32_t offset);

  CacheFit fit_;
  uint32_t wheel_ = 0;
  uint64_t table_limit_ = 0;
  std::vector<uint32_t> primes_;
  std::vector<uint32_t> inverses_;  ///< Of the wheel, modulo each prime.
  std::vector<uint32_t> origins_;   ///< Each prime's first bit in the plane of residue 0.
  std::vector<uint32_t> next_;      ///< The next bit of each prime that is at work.
};

}  // namespace gpuprimes
