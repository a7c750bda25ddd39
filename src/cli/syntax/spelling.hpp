// Small jobs on the words of a command line.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gpuprimes::cli {

/// For ASCII letters, whatever the locale.
[[nodiscard]] std::string lower_case(std::string_view text);
/// Keeps empty pieces, so there is always at least one.
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, char separator);
[[nodiscard]] std::string join(std::span<const std::string_view> words, std::string_view separator);
/// "; did you mean X?" for the name most like a mistyped word, or `otherwise` if none is like it.
[[nodiscard]] std::string did_you_mean(std::string_view word, std::span<const std::string_view> names,
                                       std::string_view otherwise);

}  // namespace gpuprimes::cli
