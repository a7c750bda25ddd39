#include "cli/input/text_parser.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstring>

#include "cli/refusal.hpp"
#include "cli/syntax/numbers.hpp"

namespace gpuprimes::cli {
namespace {

constexpr size_t kNowhere = std::string_view::npos;
constexpr std::string_view kBlanks = " \t\v\f";
constexpr std::string_view kSeparators = " \t\v\f;\"'";
// These may stand beside a number but not inside it, where they could be grouping: a byte-order mark,
// no-break, narrow and zero-width spaces, curly quotes, and the end-of-file mark of DOS.
constexpr std::string_view kPadding[] = {"\xef\xbb\xbf", "\xc2\xa0",     "\xe2\x80\xaf",
                                         "\xe2\x80\x8b", "\xe2\x80\x9c", "\xe2\x80\x9d",
                                         "\xe2\x80\x98", "\xe2\x80\x99", "\x1a"};

bool all_digits(std::string_view text) { return !text.empty() && std::ranges::all_of(text, is_digit); }

std::string_view without_padding(std::string_view text) {
  for (size_t before = 0; before != text.size();) {
    before = text.size();
    text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
    text = text.substr(0, text.find_last_not_of(kBlanks) + 1);
    if (text.empty() || (is_digit(text.front()) && is_digit(text.back()))) break;
    for (const std::string_view padding : kPadding) {
      if (text.starts_with(padding)) text.remove_prefix(padding.size());
      if (text.ends_with(padding)) text.remove_suffix(padding.size());
    }
  }
  return text;
}

template <typename Take>
void for_each_piece(std::string_view text, std::string_view separators, const Take& take) {
  while (!text.empty()) {
    const size_t end = std::min(text.find_first_of(separators), text.size());
    if (end != 0) take(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
}

// Whether the value is a double's, up where doubles skip whole numbers.
bool may_be_rounded_double(uint64_t value) {
  constexpr int kDoubleBits = 53;
  const int lost_bits = 64 - std::countl_zero(value) - kDoubleBits;
  return lost_bits > 0 && std::countr_zero(value) >= lost_bits;
}

// Whether scientific notation was written by a program that had dropped digits. A person types 2.5e9.
bool looks_rounded(std::string_view token, uint64_t value) {
  const size_t mark = token.find_first_of("eE");
  if (mark == kNowhere || (mark != 1 && (mark < 3 || (token[1] != '.' && token[1] != ',')))) return false;
  const bool has_plus = token.substr(mark + 1).starts_with('+');
  const std::string_view exponent_text = token.substr(mark + (has_plus ? 2 : 1));
  if (!all_digits(exponent_text) || exponent_text.size() > 3) return false;
  const size_t exponent = std::stoul(std::string(exponent_text));
  // Spreadsheets turn to this notation at twelve digits, and show 100000000003 as 1E+11.
  if (mark == 1) return token[mark] == 'E' && has_plus && exponent >= 11;
  const size_t decimals = mark - 2;
  return all_digits(token.substr(2, decimals)) && (has_plus || decimals >= 5) &&
         (exponent > decimals || may_be_rounded_double(value));
}

ParsedNumber rounded_value() {
  return {0,
          "looks rounded by a spreadsheet, so its last digits are lost; save the numbers in full, as text"};
}

// Stricter than the command line, where a person typed the text and meant it.
ParsedNumber parse_token(std::string_view token) {
  ParsedNumber number;
  const char* const end = token.data() + token.size();
  const std::from_chars_result plain = std::from_chars(token.data(), end, number.value);
  if (plain.ec == std::errc() && plain.ptr == end && token.size() <= kLongestNumberText) return number;

  // A column of floating-point numbers shows 7 as 7.0.
  const std::string_view rest(plain.ptr, end);
  if (plain.ec == std::errc() && (rest == ".0" || rest == ".00")) {
    return may_be_rounded_double(number.value) ? rounded_value() : number;
  }
  if (plain.ec == std::errc() && rest.find_first_not_of("0123456789-/") == kNowhere && !rest.empty()) {
    return {0, "could be a date, a range or a calculation; write the number itself"};
  }
  number = parse_number(token);
  return looks_rounded(token, number.value) ? rounded_value() : number;
}

class LineParser {
 public:
  explicit LineParser(ParsedText& parsed) : parsed_(parsed) {}

  void parse(std::string_view line) {
    line = without_padding(line.substr(0, comment_start(line)));
    // 2 101 103 is a list, but 1 000 003 is hardly one.
    const std::string_view unquoted =
        line.size() > 2 && line.front() == '"' ? line.substr(1, line.size() - 2) : line;
    if (unquoted.find(" 0") != kNowhere && reject_if_ambiguous(unquoted, ' ')) return;
    if (reject_if_ambiguous(unquoted, '\'')) return;

    const size_t numbers_before = parsed_.numbers.size();
    const size_t shown_before = parsed_.problems.size();
    const uint64_t problems_before = parsed_.problem_count;
    for_each_piece(line, kSeparators, [&](std::string_view field) { parse_field(field); });
    if (is_prose(line, parsed_.problem_count - problems_before, parsed_.numbers.size() - numbers_before)) {
      parsed_.numbers.resize(numbers_before);
      parsed_.problems.resize(shown_before);
      parsed_.problem_count = problems_before;
      reject(line, "is a title or header, not numbers, and was skipped; start it with # to say so");
    }
  }

 private:
  // The 100 in "Primes below 100" is not data, but the numbers in "x 12 15" are.
  static bool is_prose(std::string_view line, uint64_t words, uint64_t numbers) {
    if (words == 0 || words < numbers || words + numbers < 2) return false;
    const char first = line[line.find_first_not_of(kSeparators)];
    return (first >= 'A' && first <= 'Z') || (first > '9' && words > 1) ||
           (words > 2 && words > 2 * numbers && numbers > 0);
  }

  void parse_field(std::string_view field) {
    field = without_padding(field);
    const size_t start = field.find_first_not_of(',');
    if (start == kNowhere) return;
    field = field.substr(start, field.find_last_not_of(',') + 1 - start);
    if (reject_if_ambiguous(field, ',')) return;
    // With decimals, as in 1,234.00, the first groups would pass for numbers.
    if (field.find('.') != kNowhere && reject_if_ambiguous(field.substr(0, field.find('.')), ',')) return;
    if (field.size() > 1 && field[1] == ',' && field.find('+') != kNowhere && looks_rounded(field, 0)) {
      reject(field, rounded_value().problem);
      return;
    }
    for_each_piece(field, ",", [&](std::string_view token) {
      const ParsedNumber number = parse_token(without_padding(token));
      if (number.problem.empty()) {
        parsed_.numbers.push_back(number.value);
      } else {
        reject(token, number.problem);
      }
    });
  }

  bool reject_if_ambiguous(std::string_view text, char separator) {
    const std::string problem = two_readings(text, separator);
    if (!problem.empty()) reject(text, problem);
    return !problem.empty();
  }

  void reject(std::string_view text, std::string_view problem) {
    if (parsed_.problem_count++ >= kMostProblemsShown) return;
    parsed_.problems.push_back({parsed_.line_ends, fmt::format("{} {}", shown(text), problem)});
  }

  ParsedText& parsed_;
};

// Eight digits at once, each byte a lane. False if the bytes are not all digits.
bool append_eight_digits(const char* text, uint64_t& value) {
  uint64_t lanes = 0;
  std::memcpy(&lanes, text, sizeof lanes);
  if ((((lanes + 0x4646464646464646) | (lanes - 0x3030303030303030)) & 0x8080808080808080) != 0) return false;
  lanes -= 0x3030303030303030;
  lanes = (lanes * 10 + (lanes >> 8)) & 0x00ff00ff00ff00ff;
  lanes = (lanes * 100 + (lanes >> 16)) & 0x0000ffff0000ffff;
  value = value * 100'000'000 + ((lanes * 10'000 + (lanes >> 32)) & 0xffffffff);
  return true;
}

bool ends_line(char character) { return character == '\n' || character == '\r'; }

// The fast path. Returns the end of a line that is just a number's digits, or else null.
const char* parse_plain_line(const char* start, const char* end, uint64_t& value) {
  const char* next = start;
  while (next - start < 16 && end - next >= 8 && append_eight_digits(next, value)) next += 8;
  for (; next != end && is_digit(*next); ++next) value = value * 10 + static_cast<uint64_t>(*next - '0');
  const std::string_view digits(start, next);
  const bool fits = digits.size() < 20 || (digits.size() == 20 && digits <= "18446744073709551615");
  return fits && next != start && next != end && ends_line(*next) ? next : nullptr;
}

}  // namespace

size_t comment_start(std::string_view line) {
  // A spreadsheet's error is a bad value. As a comment it would hide the rest of its row.
  constexpr std::string_view kCellErrors[] = {"#N/A",  "#DIV/0!", "#VALUE!", "#REF!",
                                              "#NUM!", "#NAME?",  "#NULL!"};
  for (size_t mark = line.find('#');; mark = line.find('#', mark + 1)) {
    const auto starts_here = [&](std::string_view error) { return line.substr(mark).starts_with(error); };
    if (mark == kNowhere || std::ranges::none_of(kCellErrors, starts_here)) return mark;
  }
}

void parse_text(std::string_view text, ParsedText& parsed) {
  parsed.numbers.clear();
  parsed.problems.clear();
  parsed.problem_count = parsed.line_ends = 0;
  const char* const end = text.data() + text.size();
  for (const char* start = text.data(); start != end;) {
    uint64_t value = 0;
    const char* stop = parse_plain_line(start, end, value);
    if (stop != nullptr) {
      parsed.numbers.push_back(value);
    } else {
      stop = std::find_if(start, end, ends_line);
      LineParser(parsed).parse({start, stop});
      if (stop == end) return;
    }
    ++parsed.line_ends;
    start = stop + (*stop == '\r' && stop + 1 != end && stop[1] == '\n' ? 2 : 1);
  }
}

}  // namespace gpuprimes::cli
