#pragma once

#include <memory>
#include <span>
#include <vector>

#include "summatory/candidates.hpp"

namespace gpuprimes::gourdon {

/// What the leaves need to know of each candidate m up to z, in 16 bits.
///
/// The entry is 0 unless m is squarefree with no prime factor above y. Else it is one less than m's least
/// prime factor, at most 65534, plus 1 if mu(m) = -1. So for a prime p below 65534, the entry exceeds p
/// exactly if all of m's factors do.
class FactorTable {
 public:
  static constexpr uint64_t kLargestEvenEntry = 65534;

  /// Its entries are unset until each block is filled, which threads may do at once.
  FactorTable(uint64_t y, uint64_t z);
  [[nodiscard]] uint64_t blocks() const;
  void fill(uint64_t block);

  [[nodiscard]] std::span<const uint16_t> entries() const { return {entries_.get(), size_}; }

  /// -mu(m) modulo 2^64, for an entry other than 0.
  static uint64_t minus_mu(uint16_t entry) { return 2 * uint64_t{entry & 1U} - 1; }

 private:
  uint64_t y_;
  std::vector<uint32_t>
      primes_;  ///< From 7 to the root of z, descending, so that the least factor is written last.
  size_t size_;
  std::unique_ptr<uint16_t[]> entries_;  // a vector would be zeroed by one thread
};

}  // namespace gpuprimes::gourdon
