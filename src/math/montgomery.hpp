#pragma once

#include "core/integers.hpp"

namespace gpuprimes {

/// The inverse of an odd number modulo 2^64. Each Newton step doubles the five bits that start right.
constexpr uint64_t inverse_mod_word(uint64_t odd) {
  uint64_t inverse = (3 * odd) ^ 2U;
  for (int step = 0; step < 4; ++step) inverse *= 2 - odd * inverse;
  return inverse;
}

/// Arithmetic modulo an odd number without division. A value v is held as v * 2^64 mod modulus.
class Montgomery {
 public:
  explicit Montgomery(uint64_t modulus)
      : modulus_(modulus), inverse_(inverse_mod_word(modulus)), one_((0 - modulus) % modulus) {
    ASSERT(modulus % 2 == 1);
  }

  [[nodiscard]] uint64_t one() const { return one_; }

  [[nodiscard]] uint64_t subtract(uint64_t a, uint64_t b) const { return a - b + (a < b ? modulus_ : 0); }
  [[nodiscard]] uint64_t add(uint64_t a, uint64_t b) const { return subtract(a, modulus_ - b); }
  [[nodiscard]] uint64_t multiply(uint64_t a, uint64_t b) const {
    const u128 product = u128{a} * b;
    return subtract(high_half(product), high_half(u128{low_half(product) * inverse_} * modulus_));
  }
  /// a * b + c. The addition overlaps the reduction, so a chain of these takes no longer than one of
  /// products.
  [[nodiscard]] uint64_t multiply_add(uint64_t a, uint64_t b, uint64_t c) const {
    const u128 product = u128{a} * b;
    return subtract(add(high_half(product), c), high_half(u128{low_half(product) * inverse_} * modulus_));
  }

  /// 2^64 in this form. Multiplying by it brings a plain number into the form.
  [[nodiscard]] uint64_t radix() const {
    uint64_t power = add(one_, one_);
    for (int squaring = 0; squaring < 6; ++squaring) power = multiply(power, power);
    return power;
  }

 private:
  uint64_t modulus_;
  uint64_t inverse_;
  uint64_t one_;
};

}  // namespace gpuprimes
