// Rows of cells, as in CSV, of which --column picks some.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "cli/input/parsed_text.hpp"
#include "cli/input/text_layout.hpp"

namespace gpuprimes::cli {

/// A tab, a semicolon, a comma, or a space for blanks.
[[nodiscard]] char separator_of(std::string_view line);
/// Without their quotes and padding.
[[nodiscard]] std::vector<std::string_view> cells_of(std::string_view line, char separator);

/// Parses the text's first row, whose quoted cells may hold line ends. Returns its length, or kNowhere if
/// that depends on the text which follows.
size_t parse_row(std::string_view text, const TextLayout& layout, bool more_follows, ParsedText& parsed);

/// Whether the row is labelled Total, as a spreadsheet's sum is.
[[nodiscard]] bool is_total_row(std::string_view row);

/// Whether the line opens what `list --format json` writes.
[[nodiscard]] bool opens_json_list(std::string_view line);
void parse_json_row(std::string_view line, const TextLayout& layout, ParsedText& parsed);

}  // namespace gpuprimes::cli
