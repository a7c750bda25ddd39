#include "cli/syntax/numbers.hpp"

#include <algorithm>
#include <stdexcept>

#include "cli/syntax/big_integer.hpp"
#include "cli/syntax/spelling.hpp"

namespace gpuprimes::cli {
namespace {

constexpr size_t kMostBits = 1024;
constexpr size_t kMostDigits = 308;  // A higher power of ten has more bits.
constexpr int kDeepestNesting = 64;
constexpr size_t kSevenGroups = 27;
constexpr size_t kThirteenGroups = 51;  // as 2^128-1 has
constexpr std::string_view kLargestNumber = "340282366920938463463374607431768211455";
constexpr const char* kTooLarge = "is above the largest number, 2^128-1 (about 3.4e38)";
constexpr const char* kSettingTooLarge = "is above the largest value that it takes, 2^64-1";
constexpr const char* kStepTooLarge = "is too large: numbers end at 2^128-1, and steps on the way at 2^1024";
constexpr const char* kFractional = "is not a whole number";
constexpr const char* kMalformed = "is not a number; write it like 500000, 1e9 or 2^32-1";

BigInteger bounded(BigInteger value) {
  if (value.bits() > kMostBits) throw std::invalid_argument(kStepTooLarge);
  return value;
}

BigInteger divide(const BigInteger& dividend, const BigInteger& divisor) {
  if (divisor.bits() == 0) throw std::invalid_argument("divides by zero");
  std::optional<BigInteger> quotient = dividend.divided_exactly(divisor);
  if (!quotient) throw std::invalid_argument(kFractional);
  return *quotient;
}

BigInteger raise(const BigInteger& base, const BigInteger& exponent) {
  if (exponent.negative() && base.bits() > 1) throw std::invalid_argument(kFractional);
  BigInteger result(1);
  for (size_t index = exponent.bits(); index-- > 0;) {
    result = bounded(result * result);
    if (exponent.bit(index)) result = bounded(result * base);
  }
  return exponent.negative() ? divide(BigInteger(1), result) : result;
}

BigInteger value_of(std::string_view digits, uint32_t radix) {
  BigInteger value;
  for (const char digit : lower_case(digits)) {
    if (digit == ',' || digit == '_') continue;
    const int weight = is_digit(digit) ? digit - '0' : digit - 'a' + 10;
    value = bounded(value * BigInteger(radix) + BigInteger(static_cast<uint32_t>(weight)));
  }
  return value;
}

// Recursive descent. Each rule throws std::invalid_argument with the problem.
class Expression {
 public:
  explicit Expression(std::string_view text) : rest_(text) {}

  BigInteger whole() {
    BigInteger value = sum(0);
    skip_blanks();
    if (!rest_.empty()) throw std::invalid_argument(kMalformed);
    return value;
  }

 private:
  void skip_blanks() { span_of(" \t"); }

  std::string_view span_of(std::string_view characters) {
    const std::string_view taken = rest_.substr(0, rest_.find_first_not_of(characters));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  bool take(std::string_view symbol) {
    if (!rest_.starts_with(symbol)) return false;
    rest_.remove_prefix(symbol.size());
    return true;
  }

  bool take_operator(std::string_view symbol) {
    skip_blanks();
    return take(symbol);
  }

  BigInteger sum(int depth) {
    BigInteger value = product(depth);
    while (true) {
      const bool adds = take_operator("+");
      if (!adds && !take("-")) return value;
      value = bounded(value + (adds ? product(depth) : -product(depth)));
    }
  }

  BigInteger product(int depth) {
    BigInteger value = signed_power(depth);
    while (true) {
      const bool multiplies = take_operator("*");
      if (!multiplies && !take("/")) return value;
      value = multiplies ? bounded(value * signed_power(depth)) : divide(value, signed_power(depth));
    }
  }

  BigInteger signed_power(int depth) {
    if (depth > kDeepestNesting) throw std::invalid_argument("is nested too deeply; 64 levels are allowed");
    const bool negated = !take_operator("+") && take("-");
    BigInteger value = operand(depth);
    if (take_operator("^") || take("**")) value = raise(value, signed_power(depth + 1));
    return negated ? -value : value;
  }

  BigInteger operand(int depth) {
    if (take_operator("(")) {
      BigInteger value = sum(depth + 1);
      if (!take_operator(")")) throw std::invalid_argument("lacks a closing parenthesis");
      return value;
    }
    if (take("0x") || take("0X")) return value_of(digits("0123456789abcdefABCDEF_"), 16);
    return decimal();
  }

  std::string_view digits(std::string_view alphabet) {
    const std::string_view taken = span_of(alphabet);
    if (taken.empty()) throw std::invalid_argument(kMalformed);
    if (taken.starts_with('_') || taken.ends_with('_') || taken.find("__") != std::string_view::npos) {
      throw std::invalid_argument("has unclear grouping: an underscore belongs between two digits");
    }
    return taken;
  }

  BigInteger decimal() {
    const std::string_view whole_part = digits("0123456789_,");
    if (whole_part.find(',') != std::string_view::npos && !is_grouped(whole_part, ',')) {
      throw std::invalid_argument(
          "has unclear grouping: commas go before every three digits, as in 1,000,000");
    }
    const std::string_view fraction = take(".") ? digits("0123456789") : "";
    if (!take("e") && !take("E")) {
      if (fraction.empty()) return value_of(whole_part, 10);
      throw std::invalid_argument(
          fraction.size() != 3 && fraction.find_first_not_of('0') != std::string_view::npos
              ? kFractional
              : "has a point but no exponent; write a whole number, like 500000 or 2.5e9");
    }
    const bool shrinks = !take("+") && take("-");
    std::string_view exponent_digits = digits("0123456789");
    exponent_digits.remove_prefix(std::min(exponent_digits.find_first_not_of('0'), exponent_digits.size()));
    // Nine digits are as far out of range as any more.
    const BigInteger exponent = value_of(exponent_digits.substr(0, 9), 10);
    const BigInteger shift =
        (shrinks ? -exponent : exponent) + -BigInteger(static_cast<uint32_t>(fraction.size()));
    const BigInteger mantissa = value_of(std::string(whole_part).append(fraction), 10);
    if (mantissa.bits() == 0) return BigInteger();
    if (!shift.negative()) return bounded(mantissa * raise(BigInteger(10), shift));
    if (shift.low_bits() > kMostDigits) throw std::invalid_argument(kFractional);
    return divide(mantissa, raise(BigInteger(10), -shift));
  }

  std::string_view rest_;
};

// The text times a scale, where the text may be a decimal fraction. What is left below 1 is dropped.
ParsedNumber parse_scaled(std::string_view text, uint64_t scale) {
  const size_t point = text.find('.');
  const bool is_fraction = point != std::string_view::npos && text.size() > 1 &&
                           text.find_first_not_of("0123456789.") == std::string_view::npos;
  ParsedNumber number = parse_setting(is_fraction ? (point == 0 ? "0" : text.substr(0, point)) : text);
  if (!number.problem.empty()) return number;
  uint64_t part = 0;
  for (size_t index = text.size() - 1; is_fraction && index > point; --index) {
    if (!is_digit(text[index])) return {0, kMalformed};
    part = (part + static_cast<uint64_t>(text[index] - '0') * scale) / 10;
  }
  if (number.value > (UINT64_MAX - part) / scale) return {0, kSettingTooLarge};
  return {number.value * scale + part};
}

}  // namespace

ParsedNumber parse_number(std::string_view text) {
  if (text.empty()) return {0, "is empty; give a number"};
  if (text.size() > kLongestNumberText) return {0, "is over 4 KiB long, which no number is"};
  try {
    const BigInteger value = Expression(text).whole();
    if (value.negative()) return {0, "is negative; numbers start at 0"};
    if (value.bits() > 128) return {0, kTooLarge};
    return {value.low_bits()};
  } catch (const std::invalid_argument& problem) {
    return {0, problem.what()};
  }
}

ParsedNumber parse_setting(std::string_view text) {
  const ParsedNumber number = parse_number(text);
  return number.value > kMax64 || number.problem == kTooLarge ? ParsedNumber{0, kSettingTooLarge} : number;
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
  if (bytes.problem == kMalformed) bytes.problem = "is not a size; write it like 48K, 512M or 2G";
  return bytes;
}

ParsedNumber parse_millionths(std::string_view text) { return parse_scaled(text, 1'000'000); }

bool is_grouped(std::string_view text, char separator) {
  if (text.size() < 5 || text.size() % 4 == 0 || text.front() == '0') return false;
  for (size_t index = 0; index < text.size(); ++index) {
    const bool between_groups = (text.size() - index) % 4 == 0;
    if (between_groups ? text[index] != separator : !is_digit(text[index])) return false;
  }
  return true;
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
  if (text.size() <= kSevenGroups || text.size() > kThirteenGroups || !is_grouped(text, separator)) return "";
  std::string joined(text);
  std::erase(joined, separator);
  if (joined.size() == kLargestNumber.size() && joined > kLargestNumber) return "";
  return "was read as a list; if it is one number, write " + joined;
}

}  // namespace gpuprimes::cli
