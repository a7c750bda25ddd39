#include <array>

#include "cli/commands/batches.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/results.hpp"
#include "cli/refusal.hpp"

namespace gpuprimes::cli {
namespace {

struct RowStyle {
  std::string_view start;
  std::string_view before_factors;
  std::string_view between_factors;
  std::string_view end;
  std::string_view end_without_factors;
};

RowStyle row_style(Format format) {
  if (format == Format::json)
    return {kJsonRowStart, R"(","factors":[")", R"(",")", R"("]})", R"(","factors":[]})"};
  if (format == Format::csv) return {"", ",", " ", "\n", ",\n"};
  return {"", ": ", " ", "\n", ":\n"};
}

void append_row(std::string& rows, const RowStyle& style, uint64_t number,
                std::span<const uint64_t> factors) {
  rows += style.start;
  append_decimal(rows, number);
  for (size_t index = 0; index < factors.size(); ++index) {
    rows += index == 0 ? style.before_factors : style.between_factors;
    append_decimal(rows, factors[index]);
  }
  rows += factors.empty() ? style.end_without_factors : style.end;
}

}  // namespace

int factor_command(const Arguments& arguments) {
  const RowStyle style = row_style(read_format(arguments));
  // One is being written while the other is filled. Using them again saves faulting in fresh memory.
  std::array<Factorizations, 2> results;
  size_t turn = 0;
  const bool clean =
      answer_batches(arguments, "factors", [&](Engine& engine, std::span<const uint64_t> numbers) {
        Factorizations& factors = results.at(turn++ % results.size());
        engine.factor(numbers, factors);
        return [numbers, style, &factors](size_t begin, size_t end, std::string& rows) {
          for (size_t index = begin; index < end; ++index)
            append_row(rows, style, numbers[index], factors[index]);
        };
      });
  return clean ? kExitSuccess : kExitBadInput;
}

}  // namespace gpuprimes::cli
