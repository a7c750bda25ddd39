// Numbers as digits. Each function may fill the rest of its room with junk.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "core/integers.hpp"

namespace gpuprimes {

/// The room that a number needs.
template <typename Number>
inline constexpr size_t kLongestDecimal = sizeof(Number) == sizeof(uint64_t) ? 20 : 39;

inline constexpr uint64_t kEightDigits = 100'000'000;
inline constexpr uint64_t kZeroInEachByte = 0x3030303030303030;

/// The values of each number's four digits, a byte each, with the first in the lowest.
inline constexpr std::array<uint32_t, 10'000> kFourDigits = [] {
  std::array<uint32_t, 10'000> table{};
  for (uint32_t n = 0; n < table.size(); ++n)
    table[n] = n / 1000 | n / 100 % 10 << 8U | n / 10 % 10 << 16U | n % 10 << 24U;
  return table;
}();

/// The same for a number below 10^8.
inline uint64_t spread_digits(uint64_t number) {
  const uint32_t value = static_cast<uint32_t>(number);
  return kFourDigits[value / 10'000] | uint64_t{kFourDigits[value % 10'000]} << 32U;
}

/// For a number below 10^8. A loop over the digits would be mispredicted where lengths differ.
inline char* write_few_digits(char* out, uint64_t number) {
  const uint64_t digits = spread_digits(number);
  const int leading_zeros = std::countr_zero(digits | uint64_t{1} << 56U) / 8;
  const uint64_t text = (digits | kZeroInEachByte) >> 8 * leading_zeros;
  std::memcpy(out, &text, sizeof text);
  return out + (8 - leading_zeros);
}

inline char* write_eight_digits(char* out, uint64_t number) {
  const uint64_t text = spread_digits(number) | kZeroInEachByte;
  std::memcpy(out, &text, sizeof text);
  return out + sizeof text;
}

inline char* write_sixteen_digits(char* out, uint64_t number) {
  return write_eight_digits(write_eight_digits(out, number / kEightDigits), number % kEightDigits);
}

inline char* write_decimal(char* out, uint64_t number) {
  constexpr uint64_t kSixteenDigits = kEightDigits * kEightDigits;
  if (number < kEightDigits) return write_few_digits(out, number);
  if (number < kSixteenDigits)
    return write_eight_digits(write_few_digits(out, number / kEightDigits), number % kEightDigits);
  return write_sixteen_digits(write_few_digits(out, number / kSixteenDigits), number % kSixteenDigits);
}

inline char* write_decimal(char* out, u128 number) {
  const uint64_t low = low_half(number);
  const uint64_t high = high_half(number);
  if (high == 0) return write_decimal(out, low);
  // Dividing by 10^16 is a shift and a long division by 5^16, whose steps fit 64 bits and so are
  // multiplications.
  constexpr uint64_t kFives = 152'587'890'625;
  const uint64_t second = high % kFives << 24U | low >> 40U;
  const uint64_t third = second % kFives << 24U | (low >> 16U & 0xffffffU);
  const uint64_t last_digits = third % kFives << 16U | (low & 0xffffU);
  const uint64_t shifted_quotient = high / kFives << 32U | second / kFives << 8U | third / kFives >> 16U;
  const uint64_t first_digits = shifted_quotient / kFives;
  const uint64_t middle_digits = shifted_quotient % kFives << 16U | (third / kFives & 0xffffU);
  out = first_digits == 0 ? write_decimal(out, middle_digits)
                          : write_sixteen_digits(write_decimal(out, first_digits), middle_digits);
  return write_sixteen_digits(out, last_digits);
}

/// One from 2^128 on needs room for its digits alone.
inline char* write_decimal(char* out, const Integer& number) {
  if (number.fits_word()) return write_decimal(out, number.word(0));
  return is_big(number) ? std::ranges::copy(to_string(number), out).out : write_decimal(out, to_u128(number));
}

/// Each byte's two digits, in capitals.
inline constexpr std::array<std::array<char, 2>, 256> kTwoHexadecimalDigits = [] {
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  std::array<std::array<char, 2>, 256> table{};
  for (size_t byte = 0; byte < table.size(); ++byte) table[byte] = {kDigits[byte / 16], kDigits[byte % 16]};
  return table;
}();

template <size_t Count>
char* write_last_bytes(char* out, uint32_t number) {
  for (size_t byte = Count; byte-- != 0; out += 2)
    std::memcpy(out, kTwoHexadecimalDigits[number >> 8 * byte & 255U].data(), 2);
  return out;
}

/// The last so many of eight digits.
inline char* write_hexadecimal_places(char* out, uint32_t number, int places) {
  write_last_bytes<4>(out, number << 4 * (8 - places));
  return out + places;
}

inline char* write_hexadecimal(char* out, uint64_t number, int places) {
  if (places > 8) out = write_hexadecimal_places(out, static_cast<uint32_t>(number >> 32U), places - 8);
  return write_hexadecimal_places(out, static_cast<uint32_t>(number), std::min(places, 8));
}

/// With no prefix, as openssl prints it.
inline char* write_hexadecimal(char* out, uint64_t number) {
  return write_hexadecimal(out, number, (bit_length(number | 1U) + 3) / 4);
}

inline char* write_hexadecimal(char* out, const Integer& number) {
  size_t index = std::max<size_t>(number.words(), 1) - 1;
  out = write_hexadecimal(out, number.word(index));
  while (index != 0) out = write_hexadecimal(out, number.word(--index), 16);
  return out;
}

inline char* write_hexadecimal(char* out, u128 number) { return write_hexadecimal(out, Integer(number)); }

/// For a measurement from 0 to 1e14.
inline char* write_with_four_places(char* out, double value) {
  const uint64_t rounded = (static_cast<uint64_t>(static_cast<std::int64_t>(value * 20'000)) + 1) / 2;
  out = write_decimal(out, rounded / 10'000);
  *out++ = '.';
  const uint32_t places = kFourDigits[rounded % 10'000] | static_cast<uint32_t>(kZeroInEachByte);
  std::memcpy(out, &places, sizeof places);
  return out + sizeof places;
}

}  // namespace gpuprimes
