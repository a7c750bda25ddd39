// One number as a file may spell it, and what may stand around it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include "text/numbers.hpp"

namespace gpuprimes::cli {

inline constexpr size_t kNowhere = std::string_view::npos;
/// A longer line is neither a title nor a name.
inline constexpr size_t kLongestTitle = 4 * kKiB;
inline constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

[[nodiscard]] inline bool ends_line(char character) { return character == '\n' || character == '\r'; }
[[nodiscard]] inline bool is_blank(char character) { return character == ' ' || character == '\t'; }
[[nodiscard]] inline bool is_letter_or_digit(char character) {
  return is_digit(character) || is_letter(character);
}
[[nodiscard]] inline bool has_digit(std::string_view text) { return std::ranges::any_of(text, is_digit); }
[[nodiscard]] inline bool all_digits(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, is_digit);
}
[[nodiscard]] inline size_t leading_digits(std::string_view text) {
  return static_cast<size_t>(std::ranges::find_if_not(text, is_digit) - text.begin());
}
[[nodiscard]] inline std::string_view first_line(std::string_view text) {
  return {text.begin(), std::ranges::find_if(text, ends_line)};
}
[[nodiscard]] inline bool is_underline(std::string_view line) {
  return line.find_first_not_of("-=_ \t") == kNowhere;
}
/// The size of the line end that the text starts with.
[[nodiscard]] inline size_t line_end_size(std::string_view text) { return text.starts_with("\r\n") ? 2 : 1; }
[[nodiscard]] inline std::string_view after_first_line(std::string_view text) {
  text.remove_prefix(first_line(text).size());
  return text.empty() ? text : text.substr(line_end_size(text));
}
/// Whether the text starts with a letter of any script, perhaps after quotes, brackets or a decoration.
[[nodiscard]] bool starts_with_word(std::string_view text);
/// Whether the word is NaN, null or the like.
[[nodiscard]] bool is_missing_value(std::string_view word);
/// Whether the text starts with a spreadsheet's error, such as #N/A.
[[nodiscard]] bool is_cell_error(std::string_view text);

/// Where the line's comment starts, or kNowhere.
[[nodiscard]] size_t comment_start(std::string_view line);
[[nodiscard]] std::string_view without_padding(std::string_view text);
/// Takes off a list's brackets, and leaves the parentheses of a calculation.
[[nodiscard]] std::string_view without_brackets(std::string_view token);

/// If the commas in a word may be part of a number instead of dividing a list, the problem.
[[nodiscard]] std::string comma_problem(std::string_view word);
/// If a word that is read as a list could also be one very long number, the warning.
[[nodiscard]] std::string comma_doubt(std::string_view word);
/// Stricter than the command line, where a person typed the text and meant it.
[[nodiscard]] ParsedNumber parse_token(std::string_view token);
/// The same for a cell, in which a comma divides nothing.
[[nodiscard]] ParsedNumber parse_cell(std::string_view cell);

}  // namespace gpuprimes::cli
