#pragma once

#include <span>
#include <vector>

#include "summatory/candidates.hpp"

namespace gpuprimes::gourdon {

/// Counts the primes from the start of a range up to any number in it, in constant time.
class PiTable {
 public:
  /// 32 candidates, with a bit set for each prime. kernels/gourdon/pi_table.cl has the same layout.
  struct Word {
    uint32_t earlier_primes;
    uint32_t bits;
  };

  explicit PiTable(Range range);

  [[nodiscard]] uint64_t operator()(uint64_t n) const {
    if (n < kWheelPrimes.back()) return wheel_primes_through(n);
    const uint64_t index = candidates_through(n - base_);
    const Word word = words_[index / 32];
    return word.earlier_primes + count_bits(word.bits & bits_before(index));
  }

  [[nodiscard]] std::span<const Word> words() const { return words_; }

 private:
  [[nodiscard]] uint32_t wheel_primes_through(uint64_t n) const;

  uint64_t first_;
  uint64_t base_;
  std::vector<Word> words_;
};

}  // namespace gpuprimes::gourdon
