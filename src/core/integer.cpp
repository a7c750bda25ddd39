#include "gpuprimes/integer.hpp"

#include <cctype>
#include <numeric>
#include <ostream>

#include <fmt/format.h>

#include "gpuprimes/error.hpp"

#include "core/gmp.hpp"
#include "core/integers.hpp"

namespace gpuprimes {
namespace {

constexpr int kLowestWordFirst = -1;
constexpr int kNativeByteOrder = 0;
// GMP ends the process if a number outgrows its memory, so a power is bounded first.
constexpr uint64_t kMostBitsOfPower = uint64_t{1} << 30U;

static_assert(sizeof(mp_limb_t) == sizeof(uint64_t) && GMP_NAIL_BITS == 0);

const mp_limb_t* limbs_of(const Integer& value) {
  return reinterpret_cast<const mp_limb_t*>(value.all_words().data());
}
mp_limb_t* limbs_of(std::vector<uint64_t>& words) { return reinterpret_cast<mp_limb_t*>(words.data()); }
mp_size_t length_of(const Integer& value) { return static_cast<mp_size_t>(value.words()); }

void require_divisor(const Integer& value) {
  require_argument(value != 0, "an Integer cannot be divided by 0");
}

}  // namespace

mpz_class to_gmp(const Integer& value) {
  mpz_class result;
  mpz_import(result.get_mpz_t(), value.words(), kLowestWordFirst, sizeof(uint64_t), kNativeByteOrder, 0,
             value.all_words().data());
  return result;
}

Integer from_gmp(const mpz_class& value) {
  require_argument(value >= 0, "an Integer cannot be negative");
  std::vector<uint64_t> words(divide_up(mpz_sizeinbase(value.get_mpz_t(), 2), 64));
  mpz_export(words.data(), nullptr, kLowestWordFirst, sizeof(uint64_t), kNativeByteOrder, 0,
             value.get_mpz_t());
  return Integer::from_words(words);
}

Integer::Integer(std::string_view digits) {
  const bool is_hexadecimal = digits.starts_with("0x") || digits.starts_with("0X");
  digits.remove_prefix(is_hexadecimal ? 2 : 0);
  // GMP would skip blanks, and so join two numbers.
  const auto is_allowed = [=](unsigned char digit) {
    return (is_hexadecimal ? std::isxdigit(digit) : std::isdigit(digit)) != 0;
  };
  require_argument(!digits.empty() && std::ranges::all_of(digits, is_allowed),
                   "an Integer is written in decimal digits, or in hexadecimal ones after 0x");
  *this = from_gmp(mpz_class(std::string(digits), is_hexadecimal ? 16 : 10));
}

Integer Integer::from_words(std::span<const uint64_t> words) {
  while (!words.empty() && words.back() == 0) words = words.first(words.size() - 1);
  Integer result(Uint128{words.empty() ? 0 : words[0], words.size() > 1 ? words[1] : 0});
  if (words.size() > 2) result.big_ = std::make_unique<Words>(words.begin(), words.end());
  return result;
}

void Integer::refuse_negative() { throw Error(ErrorKind::invalid_argument, "an Integer cannot be negative"); }

void Integer::refuse_as_word() const {
  throw Error(ErrorKind::invalid_argument, to_string(*this) + " does not fit 64 bits");
}

std::strong_ordering Integer::compare(const Integer& one, const Integer& other) {
  if (one.words() != other.words()) return one.words() <=> other.words();
  size_t index = one.words() - 1;
  while (index != 0 && one.word(index) == other.word(index)) --index;
  return one.word(index) <=> other.word(index);
}

Integer& Integer::add(const Integer& other) {
  if (other == 0) return *this;
  if (words() < other.words()) return *this = other + *this;
  if (!big_) big_ = std::make_unique<Words>(small_.begin(), small_.end());
  mp_limb_t* const sum = limbs_of(*big_);
  if (mpn_add(sum, sum, length_of(*this), limbs_of(other), length_of(other)) != 0) big_->push_back(1);
  return settle();
}

Integer& Integer::subtract(const Integer& other) {
  if (*this < other) refuse_negative();
  if (other == 0) return *this;
  mp_limb_t* const difference = limbs_of(*big_);
  mpn_sub(difference, difference, length_of(*this), limbs_of(other), length_of(other));
  return settle();
}

Integer& Integer::settle() {
  while (big_->size() > 2 && big_->back() == 0) big_->pop_back();
  small_ = {(*big_)[0], (*big_)[1]};
  if (big_->size() == 2) big_.reset();
  return *this;
}

Integer operator*(const Integer& one, const Integer& other) {
  if (!is_big(one) && !is_big(other) && one.bits() + other.bits() <= 128)
    return to_u128(one) * to_u128(other);
  if (one.words() < other.words()) return other * one;
  if (other == 0) return 0;
  std::vector<uint64_t> product(one.words() + other.words());
  mpn_mul(limbs_of(product), limbs_of(one), length_of(one), limbs_of(other), length_of(other));
  return Integer::from_words(product);
}

Integer operator/(const Integer& one, const Integer& other) {
  require_divisor(other);
  if (!is_big(one) && !is_big(other)) return to_u128(one) / to_u128(other);
  return from_gmp(to_gmp(one) / to_gmp(other));
}

Integer operator%(const Integer& one, const Integer& other) {
  require_divisor(other);
  if (!is_big(one) && !is_big(other)) return to_u128(one) % to_u128(other);
  return from_gmp(to_gmp(one) % to_gmp(other));
}

Integer operator<<(const Integer& value, size_t bits) {
  require_argument(bits <= kMostBitsOfPower, "that number has over a billion bits");
  if (value.bits() + bits < 128) return to_u128(value) << bits;
  return from_gmp(to_gmp(value) << static_cast<mp_bitcnt_t>(bits));
}

Integer operator>>(const Integer& value, size_t bits) {
  if (bits >= value.bits()) return 0;
  return is_big(value) ? from_gmp(to_gmp(value) >> static_cast<mp_bitcnt_t>(bits)) : to_u128(value) >> bits;
}

uint32_t big_rest_modulo(const Integer& value, uint32_t divisor) {
  return static_cast<uint32_t>(mpn_mod_1(limbs_of(value), length_of(value), divisor));
}

Integer common_divisor(const Integer& one, const Integer& other) {
  if (one.fits_word() && other.fits_word()) return std::gcd(one.word(0), other.word(0));
  return from_gmp(gcd(to_gmp(one), to_gmp(other)));
}

const Integer& largest_number() {
  static const Integer largest = (Integer(1) << kMostBits) - 1;
  return largest;
}

Integer power(const Integer& base, unsigned exponent) {
  mpz_class result = to_gmp(base);
  require_argument(u128{mpz_sizeinbase(result.get_mpz_t(), 2) - 1} * exponent <= kMostBitsOfPower,
                   "that power has over a billion bits");
  mpz_pow_ui(result.get_mpz_t(), result.get_mpz_t(), exponent);
  return from_gmp(result);
}

std::string to_string(const Integer& value) {
  // Tables print millions of small values.
  if (value.fits_word()) return fmt::to_string(value.word(0));
  return value.words() == 2 ? fmt::to_string(to_u128(value)) : to_gmp(value).get_str();
}

std::string brief_text(const Integer& value) {
  std::string digits = to_string(value);
  if (digits.size() <= 60) return digits;
  return fmt::format("{}...{} ({} digits)", digits.substr(0, 12), digits.substr(digits.size() - 12),
                     digits.size());
}

std::ostream& operator<<(std::ostream& stream, const Integer& value) {
  if ((stream.flags() & std::ios::hex) == 0) return stream << to_string(value);
  return stream << to_gmp(value).get_str((stream.flags() & std::ios::uppercase) != 0 ? -16 : 16);
}

}  // namespace gpuprimes
