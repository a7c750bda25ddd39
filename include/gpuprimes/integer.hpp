// A whole number of any size.
#pragma once

#include <array>
#include <bit>
#include <compare>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "gpuprimes/export.h"

namespace gpuprimes {

/// The number high * 2^64 + low. It is what a sum over a Range needs, and converts to an Integer.
struct Uint128 {
  std::uint64_t low = 0;
  std::uint64_t high = 0;
  friend bool operator==(const Uint128&, const Uint128&) = default;
};

/// A whole number from 0 up. Below 2^128 it allocates nothing. Whatever would make it negative, or divide
/// by 0, throws an Error of the kind invalid_argument.
class GPUPRIMES_API Integer {
 public:
  Integer() = default;
  template <std::integral BuiltIn>
  Integer(BuiltIn value) : small_{static_cast<std::uint64_t>(value), 0} {
    if constexpr (std::signed_integral<BuiltIn>) {
      if (value < 0) refuse_negative();
    }
    if constexpr (sizeof(BuiltIn) > sizeof(std::uint64_t))
      small_[1] = static_cast<std::uint64_t>(value >> 64);
  }
#ifdef __SIZEOF_INT128__
  // In strict C++ this type is not integral.
  template <std::same_as<__uint128_t> Twice>
  requires(!std::integral<Twice>) Integer(Twice value)
      : small_{static_cast<std::uint64_t>(value), static_cast<std::uint64_t>(value >> 64)} {}
#endif
  Integer(Uint128 value) : small_{value.low, value.high} {}
  /// From decimal digits, or hexadecimal ones after 0x.
  explicit Integer(std::string_view digits);
  /// From 64-bit words, the lowest first.
  [[nodiscard]] static Integer from_words(std::span<const std::uint64_t> words);

  Integer(const Integer& other) : small_(other.small_) {
    if (other.big_) big_ = std::make_unique<Words>(*other.big_);
  }
  Integer& operator=(const Integer& other) { return *this = Integer(other); }
  Integer(Integer&&) noexcept = default;
  Integer& operator=(Integer&&) noexcept = default;
  ~Integer() = default;

  /// How many 64-bit words it needs, which for 0 is none.
  [[nodiscard]] std::size_t words() const {
    return big_ ? big_->size() : small_[1] != 0 ? 2 : small_[0] != 0;
  }
  /// Those words, the lowest first.
  [[nodiscard]] std::span<const std::uint64_t> all_words() const {
    return {big_ ? big_->data() : small_.data(), words()};
  }
  /// One of them, from the lowest. Those beyond it are 0.
  [[nodiscard]] std::uint64_t word(std::size_t index) const {
    return index < 2 ? small_[index] : index < words() ? (*big_)[index] : 0;
  }
  /// How many binary digits it needs, which for 0 is none.
  [[nodiscard]] std::size_t bits() const {
    return words() == 0 ? 0 : 64 * words() - static_cast<std::size_t>(std::countl_zero(word(words() - 1)));
  }
  [[nodiscard]] bool fits_word() const { return small_[1] == 0 && !big_; }
  /// Throws if it does not fit.
  [[nodiscard]] std::uint64_t to_word() const {
    if (!fits_word()) refuse_as_word();
    return small_[0];
  }

  friend bool operator==(const Integer& one, const Integer& other) { return std::is_eq(one <=> other); }
  friend std::strong_ordering operator<=>(const Integer& one, const Integer& other) {
    if (one.big_ || other.big_) return compare(one, other);
    const std::size_t deciding = one.small_[1] != other.small_[1] ? 1 : 0;
    return one.small_[deciding] <=> other.small_[deciding];
  }

  Integer& operator+=(const Integer& other) {
    if (big_ || other.big_ || (small_[1] | other.small_[1]) >> 63 != 0) return add(other);
    const std::uint64_t low = small_[0] + other.small_[0];
    small_ = {low, small_[1] + other.small_[1] + (low < small_[0] ? 1 : 0)};
    return *this;
  }
  Integer& operator-=(const Integer& other) {
    if (big_ || *this < other) return subtract(other);
    small_ = {small_[0] - other.small_[0],
              small_[1] - other.small_[1] - (small_[0] < other.small_[0] ? 1 : 0)};
    return *this;
  }

 private:
  using Words = std::vector<std::uint64_t>;

  [[noreturn]] static void refuse_negative();
  [[noreturn]] void refuse_as_word() const;
  static std::strong_ordering compare(const Integer& one, const Integer& other);
  Integer& add(const Integer& other);
  Integer& subtract(const Integer& other);
  /// After big_ has changed: drops its leading zeros, updates small_, and frees big_ below 2^128.
  Integer& settle();

  std::array<std::uint64_t, 2> small_{};  ///< Its lowest two words.
  std::unique_ptr<Words> big_;  ///< Null below 2^128. Else all its words, of which the last is not 0.
};

[[nodiscard]] inline Integer operator+(Integer one, const Integer& other) { return std::move(one += other); }
[[nodiscard]] inline Integer operator-(Integer one, const Integer& other) { return std::move(one -= other); }
[[nodiscard]] GPUPRIMES_API Integer operator*(const Integer& one, const Integer& other);
/// Rounds down.
[[nodiscard]] GPUPRIMES_API Integer operator/(const Integer& one, const Integer& other);
[[nodiscard]] GPUPRIMES_API Integer operator%(const Integer& one, const Integer& other);
[[nodiscard]] GPUPRIMES_API Integer operator<<(const Integer& value, std::size_t bits);
[[nodiscard]] GPUPRIMES_API Integer operator>>(const Integer& value, std::size_t bits);
[[nodiscard]] GPUPRIMES_API Integer power(const Integer& base, unsigned exponent);

/// Decimal digits.
[[nodiscard]] GPUPRIMES_API std::string to_string(const Integer& value);
GPUPRIMES_API std::ostream& operator<<(std::ostream& stream, const Integer& value);

}  // namespace gpuprimes
