#include "text/numbers.hpp"

#include <algorithm>
#include <utility>

#include "core/gmp.hpp"
#include "text/expression.hpp"
#include "text/refusal.hpp"
#include "text/spelling.hpp"

namespace gpuprimes {
namespace {

constexpr size_t kSevenGroups = 27;
constexpr size_t kLongestAdvice = 60;
constexpr const char* kTooLarge = "is above the largest number, 2^131072-1 (about 4e39456)";
constexpr const char* kSettingTooLarge = "is above the largest value that it takes, 2^64-1";

constexpr const char* kTypesetSign =
    "is not a number: it has a typeset dash, superscript or other sign; type it plainly, as in 2^127-1";

// Dashes, superscripts and the plus-or-minus sign, in UTF-8. A dash may mean a range, and a superscript a
// footnote.
bool has_typeset_sign(std::string_view text) {
  constexpr std::string_view kStarts[] = {"\xe2\x80\x90", "\xe2\x80\x91", "\xe2\x80\x93",
                                          "\xe2\x80\x94", "\xe2\x81",     "\xc2\xb1",
                                          "\xc2\xb2",     "\xc2\xb3",     "\xc2\xb9"};
  return std::ranges::any_of(
      kStarts, [&](std::string_view start) { return text.find(start) != std::string_view::npos; });
}

// The text times a scale, where the text may be a decimal fraction. What is left below 1 is dropped.
ParsedNumber parse_scaled(std::string_view text, uint64_t scale) {
  const size_t point = text.find('.');
  const bool is_fraction = point != std::string_view::npos && text.size() > 1 &&
                           text.find_first_not_of("0123456789.") == std::string_view::npos;
  ParsedNumber number = parse_setting(is_fraction ? (point == 0 ? "0" : text.substr(0, point)) : text);
  if (!number.problem.empty()) return number;
  uint64_t part = 0;
  for (size_t index = text.size() - 1; is_fraction && index > point; --index) {
    if (!is_digit(text[index])) return {0, std::string(kNotANumber)};
    part = (part + static_cast<uint64_t>(text[index] - '0') * scale) / 10;
  }
  number.value = number.value * scale + part;
  return number.value.fits_word() ? number : ParsedNumber{0, kSettingTooLarge};
}

}  // namespace

std::string in_ascii(std::string_view text) {
  constexpr std::pair<std::string_view, std::string_view> kTypeset[] = {{kTypesetMinus, "-"},
                                                                        {kTypesetTimes, "*"},
                                                                        {"\xc2\xa0", " "},
                                                                        {"\xe2\x80\x89", " "},
                                                                        {"\xe2\x80\xaf", " "}};
  std::string plain(text);
  if (std::ranges::all_of(text, is_ascii)) return plain;
  for (const std::pair<std::string_view, std::string_view>& sign : kTypeset) {
    for (size_t place = 0; (place = plain.find(sign.first, place)) != std::string::npos;)
      plain.replace(place, sign.first.size(), sign.second);
  }
  return plain;
}

ParsedNumber parse_number(std::string_view text) {
  if (text.empty()) return {0, "is empty; give a number"};
  if (text.size() > kLongestNumberText) return {0, "is over 64 KiB long, which no number is"};
  const std::string plain = in_ascii(text);
  const Evaluation result = evaluate(plain);
  if (result.problem == kNotANumber && has_typeset_sign(plain)) return {0, kTypesetSign};
  if (!result.problem.empty()) return {0, std::string(result.problem)};
  if (result.value < 0) return {0, "is negative; numbers start at 0"};
  if (mpz_sizeinbase(result.value.get_mpz_t(), 2) > kMostBits) return {0, kTooLarge};
  return {from_gmp(result.value)};
}

ParsedNumber parse_setting(std::string_view text) {
  const ParsedNumber number = parse_number(text);
  return !number.value.fits_word() || number.problem == kTooLarge ? ParsedNumber{0, kSettingTooLarge}
                                                                  : number;
}

ParsedNumber parse_size(std::string_view text) {
  const std::string lower = lower_case(text);
  if (lower.starts_with("0x")) return parse_setting(text);
  uint64_t scale = 1;
  for (const char prefix : {'k', 'm', 'g', 't'}) {
    scale *= 1024;
    for (const char* ending : {"", "b", "ib"}) {
      const std::string unit = prefix + std::string(ending);
      if (lower.size() > unit.size() && lower.ends_with(unit)) {
        return parse_scaled(text.substr(0, text.size() - unit.size()), scale);
      }
    }
  }
  ParsedNumber bytes = parse_setting(lower.ends_with('b') ? text.substr(0, text.size() - 1) : text);
  if (bytes.problem == kNotANumber) bytes.problem = "is not a size; write it like 48K, 512M or 2G";
  return bytes;
}

ParsedNumber parse_millionths(std::string_view text) { return parse_scaled(text, 1'000'000); }

Integer read_number(std::string_view role, std::string_view text, Parser parse) {
  const ParsedNumber number = parse(text);
  if (!number.problem.empty()) refuse("{} {} {}", role, shown(text), number.problem);
  return number.value;
}

uint64_t read_setting(std::string_view role, std::string_view text, Parser parse) {
  return read_number(role, text, parse).to_word();
}

std::string two_readings(std::string_view text, char separator) {
  if (text.size() > kSevenGroups || !is_grouped(text, separator)) return "";
  std::string joined(text);
  std::erase(joined, separator);
  std::string apart(text);
  std::replace(apart.begin(), apart.end(), separator, ' ');
  return "could be the one number " + joined + " or the list " + apart + "; write " + joined +
         (separator == ' ' ? ", or put semicolons between the numbers"
                           : ", or put spaces between the numbers");
}

std::string doubt_about_list(std::string_view text, char separator) {
  if (text.size() <= kSevenGroups || !is_grouped(text, separator)) return "";
  std::string joined(text);
  std::erase(joined, separator);
  return "was read as a list; if it is one number, write " +
         (joined.size() <= kLongestAdvice ? joined : "it without separators");
}

}  // namespace gpuprimes
