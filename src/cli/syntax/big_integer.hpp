#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/integers.hpp"

namespace gpuprimes::cli {

/// A signed integer of any size, for the few small steps of an expression such as 2^64-1.
class BigInteger {
 public:
  explicit BigInteger(uint32_t value = 0) : limbs_(value == 0 ? 0 : 1, value) {}

  [[nodiscard]] bool negative() const { return negative_ && !limbs_.empty(); }
  /// The length of the magnitude: 0 for zero.
  [[nodiscard]] size_t bits() const;
  [[nodiscard]] bool bit(size_t index) const { return ((limb(index / 32) >> (index % 32)) & 1) != 0; }
  /// The lowest 128 bits of the magnitude.
  [[nodiscard]] u128 low_bits() const {
    return join_halves(limb(0) | limb(1) << 32, limb(2) | limb(3) << 32);
  }

  [[nodiscard]] BigInteger operator-() const;
  [[nodiscard]] BigInteger operator+(const BigInteger& other) const;
  [[nodiscard]] BigInteger operator*(const BigInteger& other) const;
  /// Empty if there is a remainder. The divisor is not zero.
  [[nodiscard]] std::optional<BigInteger> divided_exactly(const BigInteger& divisor) const;

 private:
  [[nodiscard]] uint64_t limb(size_t index) const { return index < limbs_.size() ? limbs_[index] : 0; }
  [[nodiscard]] bool nearer_zero_than(const BigInteger& other) const;
  void trim();

  std::vector<uint32_t> limbs_;  ///< Lowest first, with no zero at the top.
  bool negative_ = false;
};

}  // namespace gpuprimes::cli
