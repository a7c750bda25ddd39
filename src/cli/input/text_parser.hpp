// Numbers from text as people and spreadsheets save it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gpuprimes::cli {

/// Further problems in one block of input are only counted.
inline constexpr size_t kMostProblemsShown = 100;

struct Problem {
  uint64_t line = 0;
  std::string message;
};

struct ParsedText {
  std::vector<uint64_t> numbers;
  std::vector<Problem> problems;  ///< The first few. Their lines count from 0.
  uint64_t problem_count = 0;
  uint64_t line_ends = 0;
};

/// Where the line's comment starts, or npos.
[[nodiscard]] size_t comment_start(std::string_view line);

/// Replaces what `parsed` held, keeping its memory. The text does not start or end inside a token.
void parse_text(std::string_view text, ParsedText& parsed);

}  // namespace gpuprimes::cli
