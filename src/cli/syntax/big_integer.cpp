#include "cli/syntax/big_integer.hpp"

#include <algorithm>
#include <bit>

namespace gpuprimes::cli {

size_t BigInteger::bits() const {
  return limbs_.empty() ? 0 : limbs_.size() * 32 - static_cast<size_t>(std::countl_zero(limbs_.back()));
}

BigInteger BigInteger::operator-() const {
  BigInteger result = *this;
  result.negative_ = !negative_;
  return result;
}

BigInteger BigInteger::operator+(const BigInteger& other) const {
  const bool swapped = nearer_zero_than(other);
  BigInteger sum = swapped ? other : *this;
  const BigInteger& smaller = swapped ? *this : other;
  const int64_t sign = negative_ == other.negative_ ? 1 : -1;
  sum.limbs_.push_back(0);
  int64_t carry = 0;
  for (size_t index = 0; index < sum.limbs_.size(); ++index) {
    carry += sum.limbs_[index] + sign * static_cast<int64_t>(smaller.limb(index));
    sum.limbs_[index] = static_cast<uint32_t>(carry);
    carry >>= 32;
  }
  sum.trim();
  return sum;
}

BigInteger BigInteger::operator*(const BigInteger& other) const {
  BigInteger product;
  product.negative_ = negative_ != other.negative_;
  product.limbs_.resize(limbs_.size() + other.limbs_.size());
  for (size_t row = 0; row < limbs_.size(); ++row) {
    uint64_t carry = 0;
    for (size_t column = 0; column <= other.limbs_.size(); ++column) {
      carry += product.limbs_[row + column] + limb(row) * other.limb(column);
      product.limbs_[row + column] = static_cast<uint32_t>(carry);
      carry >>= 32;
    }
  }
  product.trim();
  return product;
}

std::optional<BigInteger> BigInteger::divided_exactly(const BigInteger& divisor) const {
  const BigInteger step_down = divisor.negative_ ? divisor : -divisor;
  BigInteger quotient;
  BigInteger remainder;
  for (size_t index = bits(); index-- > 0;) {
    remainder = remainder + remainder + BigInteger(bit(index) ? 1 : 0);
    const bool fits = !remainder.nearer_zero_than(divisor);
    if (fits) remainder = remainder + step_down;
    quotient = quotient + quotient + BigInteger(fits ? 1 : 0);
  }
  if (remainder.bits() != 0) return std::nullopt;
  return negative_ == divisor.negative_ ? quotient : -quotient;
}

bool BigInteger::nearer_zero_than(const BigInteger& other) const {
  if (limbs_.size() != other.limbs_.size()) return limbs_.size() < other.limbs_.size();
  return std::lexicographical_compare(limbs_.rbegin(), limbs_.rend(), other.limbs_.rbegin(),
                                      other.limbs_.rend());
}

void BigInteger::trim() {
  while (!limbs_.empty() && limbs_.back() == 0) limbs_.pop_back();
}

}  // namespace gpuprimes::cli
