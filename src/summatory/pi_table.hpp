#pragma once

#include <span>
#include <vector>

#include "summatory/candidates.hpp"

namespace gpuprimes::gourdon {

/// Counts the primes from the start of a range up to any number in it, in constant time.
class PiTable {
 public:
  explicit PiTable(Range range);

  [[nodiscard]] uint64_t operator()(uint64_t n) const {
    if (n < kWheelPrimes.back()) return wheel_primes_through(n);
    const uint64_t index = candidates_through(n - base_);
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
