// Small jobs on words.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gpuprimes {

[[nodiscard]] inline bool is_ascii(char byte) { return static_cast<unsigned char>(byte) < 0x80; }
[[nodiscard]] inline bool is_digit(char character) { return character >= '0' && character <= '9'; }
[[nodiscard]] inline bool is_letter(char character) {
  return (character >= 'A' && character <= 'Z') || (character >= 'a' && character <= 'z');
}

/// For ASCII letters, whatever the locale.
[[nodiscard]] std::string lower_case(std::string_view text);
/// Keeps empty pieces, so there is always at least one.
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, char separator);
/// Whether the text is digits in groups of three, as in 12,345,678.
[[nodiscard]] bool is_grouped(std::string_view text, char separator);
/// "; did you mean X?" for the name most like a mistyped word, or `otherwise` if none is like it.
[[nodiscard]] std::string did_you_mean(std::string_view word, std::span<const std::string_view> names,
                                       std::string_view otherwise);

}  // namespace gpuprimes
