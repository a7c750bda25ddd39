#pragma once

#include <span>
#include <vector>

#include "sieve/host/prime_bitmap.hpp"
#include "summatory/candidates.hpp"

namespace gpuprimes::gourdon {

/// Counts the primes from the start of a range up to any number in it, in constant time.
class PiTable {
 public:
  explicit PiTable(const PrimeBitmap& primes);

  [[nodiscard]] uint64_t operator()(uint64_t n) const {
    if (n < kWheelPrimes.back()) return wheel_primes_through(n);
    return before_candidate(candidates_through(n - base_));
  }

  /// The multiple of 30 from which candidates are counted.
  [[nodiscard]] uint64_t base() const { return base_; }
  /// Counts all of 2, 3 and 5 that lie in the range.
  [[nodiscard]] uint64_t before_candidate(uint64_t index) const {
    const PiWord word = words_[index / 32];
    return word.earlier_primes + count_bits(word.bits & bits_before(index));
  }

  [[nodiscard]] std::span<const PiWord> words() const { return words_; }

 private:
  [[nodiscard]] uint32_t wheel_primes_through(uint64_t n) const;

  uint64_t first_;
  uint64_t base_;
  std::vector<PiWord> words_;
};

}  // namespace gpuprimes::gourdon
