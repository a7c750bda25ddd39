// Many processors multiply, and divide doubles, ten times as fast as they divide 64-bit integers.
#pragma once

#include <algorithm>

#include "core/integers.hpp"

namespace gpuprimes {

/// Below this, doubles hold a number and its quotients exactly, with the room that nearest_whole needs.
inline constexpr uint64_t kFirstInexact = uint64_t{1} << 51U;

/// Unlike the library's rounding, this goes into vectors on every processor.
inline double nearest_whole(double value) {
  // A sum of this size has no bits left for a fraction.
  constexpr double kRounder = 0x1.8p52;
  return value + kRounder - kRounder;
}

/// Divides one number by many.
class Dividend {
 public:
  explicit Dividend(uint64_t value) : value_(value), real_(static_cast<double>(value)) {}

  [[nodiscard]] uint64_t over(uint64_t divisor) const {
    const std::int64_t signed_divisor = static_cast<std::int64_t>(divisor);
    const double real_quotient = real_ / static_cast<double>(signed_divisor);
    // Within these limits the rounded quotient is off by less than one, and the remainder fits a word.
    if (real_quotient >= 0x1p50 || divisor >> 62U != 0) [[unlikely]]
      return value_ / divisor;
    const uint64_t guess = static_cast<uint64_t>(static_cast<std::int64_t>(real_quotient));
    const std::int64_t rest = static_cast<std::int64_t>(value_ - guess * divisor);
    return guess - (rest < 0 ? 1 : 0) + (rest >= signed_divisor ? 1 : 0);
  }
  [[nodiscard]] uint64_t modulo(uint64_t divisor) const { return value_ - over(divisor) * divisor; }

 private:
  uint64_t value_;
  double real_;
};

/// The quotient, or 2^64 - 1 if it is larger.
inline uint64_t saturating_quotient(u128 dividend, uint64_t divisor) {
  return high_half(dividend) == 0 ? Dividend(low_half(dividend)).over(divisor)
                                  : saturating_u64(dividend / divisor);
}

/// Dividend for a number of up to 78 bits, and divisors from 2^16 to 2^50.
class WideDividend {
 public:
  explicit WideDividend(u128 value) : low_(low_half(value)), real_(static_cast<double>(value)) {
    ASSERT(bit_length(value) <= 78);
  }

  /// The first guess leaves a rest that a double holds exactly.
  [[nodiscard]] uint64_t over(uint64_t divisor) const {
    const std::int64_t signed_divisor = static_cast<std::int64_t>(divisor);
    const double reciprocal = 1 / static_cast<double>(signed_divisor);
    const auto rest_of = [&](std::int64_t quotient) {
      return static_cast<std::int64_t>(low_ - static_cast<uint64_t>(quotient) * divisor);
    };
    std::int64_t guess = static_cast<std::int64_t>(real_ * reciprocal);
    // Kept positive, so that the conversion rounds down.
    constexpr std::int64_t kLift = 1 << 16;
    guess += static_cast<std::int64_t>(static_cast<double>(rest_of(guess)) * reciprocal + kLift) - kLift;
    const std::int64_t rest = rest_of(guess);
    return static_cast<uint64_t>(guess - (rest < 0 ? 1 : 0) + (rest >= signed_divisor ? 1 : 0));
  }

 private:
  uint64_t low_;
  double real_;
};

/// Divides many numbers by one.
class Modulus {
 public:
  explicit Modulus(uint64_t value) : value_(value), reciprocal_(kMax64 / value) {}

  [[nodiscard]] uint64_t residue_of(uint64_t n) const {
    // The quotient is right or one too small.
    const uint64_t rest = n - static_cast<uint64_t>(u128{n} * reciprocal_ >> 64U) * value_;
    return std::min(rest, rest - value_);
  }
  [[nodiscard]] uint64_t quotient_of(uint64_t n) const {
    const uint64_t guess = high_half(u128{n} * reciprocal_);
    return guess + (n - guess * value_ >= value_ ? 1 : 0);
  }

 private:
  uint64_t value_;
  uint64_t reciprocal_;
};

}  // namespace gpuprimes
