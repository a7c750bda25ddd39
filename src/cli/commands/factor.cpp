#include <algorithm>
#include <array>
#include <bit>

#include "cli/commands/batches.hpp"
#include "cli/commands/commands.hpp"
#include "cli/output/results.hpp"
#include "cli/refusal.hpp"

namespace gpuprimes::cli {
namespace {

// A host thread factors fewer in the time that a GPU takes to start.
constexpr size_t kWorthAGpu = 17'600;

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

void append_row(std::string& rows, const RowStyle& style, uint64_t number, std::span<const uint64_t> factors,
                bool with_exponents) {
  rows += style.start;
  append_decimal(rows, number);
  for (size_t index = 0; index < factors.size(); ++index) {
    rows += index == 0 ? style.before_factors : style.between_factors;
    append_decimal(rows, factors[index]);
    const size_t first = index;
    while (with_exponents && index + 1 < factors.size() && factors[index + 1] == factors[first]) ++index;
    if (index != first) append_decimal(rows += '^', index + 1 - first);
  }
  rows += factors.empty() ? style.end_without_factors : style.end;
}

// Memory goes by the factors, of which a number has up to 63. An odd one takes over 1.5 of its bits.
size_t host_share(std::span<const uint64_t> numbers) {
  constexpr size_t kMostWords = size_t{704} << 10;
  size_t count = 0;
  for (size_t words = 0; count < numbers.size() && words < kMostWords; ++count) {
    const uint64_t number = std::max<uint64_t>(numbers[count], 1);
    const int twos = std::countr_zero(number);
    words += static_cast<size_t>(2 + twos + (63 - std::countl_zero(number) - twos) * 2 / 3);
  }
  return count;
}

}  // namespace

int factor_command(const Arguments& arguments) {
  const RowStyle style = row_style(read_format(arguments));
  // One is being written while the other is filled. Using them again saves faulting in fresh memory.
  std::array<Factorizations, 2> results;
  size_t turn = 0;
  const bool with_exponents = arguments.has("--exponents");
  const BatchAnswerer answer = [&](Engine& engine, std::span<const uint64_t> numbers) {
    Factorizations& factors = results.at(turn++ % results.size());
    engine.factor(numbers, factors);
    return [numbers, style, with_exponents, &factors](size_t begin, size_t end, std::string& rows) {
      for (size_t index = begin; index < end; ++index)
        append_row(rows, style, numbers[index], factors[index], with_exponents);
    };
  };
  return answer_batches(arguments, {"factors", answer, host_share, kWorthAGpu}) ? kExitSuccess
                                                                                : kExitBadInput;
}

}  // namespace gpuprimes::cli
