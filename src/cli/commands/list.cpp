#include "cli/commands/commands.hpp"
#include "cli/commands/forecast.hpp"
#include "cli/invocation.hpp"
#include "cli/refusal.hpp"
#include "cli/syntax/settings.hpp"

namespace gpuprimes::cli {
namespace {

Range list_range(const Arguments& arguments) {
  const bool open_ended = arguments.has("--limit") && arguments.operands.empty() && !arguments.has("--dist");
  if (!arguments.has("--n") && !open_ended) {
    if (arguments.has("--from")) {
      refuse("--from goes with --n or --limit, and no range; a range is [FIRST] LAST, or FIRST --dist D");
    }
    return read_range(arguments, arguments.operands);
  }
  arguments.refuse_together("--n", "--dist");
  arguments.refuse_operands_after(0);
  const Range range{arguments.number("--from").value_or(0), arguments.number("--n").value_or(UINT64_MAX)};
  if (range.first > range.last) refuse("--from {} is above --n {}; swap them", range.first, range.last);
  return range;
}

std::vector<std::string> columns_of(const Filter& filter) {
  if (filter.members() == 1) return {"prime"};
  std::vector<std::string> columns;
  for (size_t member = 1; member <= filter.members(); ++member) columns.push_back(fmt::format("p{}", member));
  return columns;
}

}  // namespace

int list_command(const Arguments& arguments) {
  Range range = list_range(arguments);
  arguments.refuse_without("--mod", "--residue");
  const Filter filter = read_filter(arguments);
  const uint64_t limit = arguments.number("--limit").value_or(kNoLimit);
  const bool single = filter.members() == 1;
  const Format format = read_format(arguments);
  if (format == Format::bfile && !single) {
    refuse("--format bfile has one prime a line, so it cannot hold groups; use text or csv");
  }

  Invocation invocation(arguments, Invocation::Delivery::streamed);
  Results& results = invocation.results();
  invocation.describe(range);
  results.begin_rows(columns_of(filter), single);
  const Forecast expected = forecast(range, filter, limit);
  results.expect_rows(expected.matches, {&expected.middle, 1});
  if (format == Format::u64 || format == Format::npy) {
    const auto write = [&](std::span<const uint64_t> primes) { results.add_numbers(primes); };
    invocation.engine().list(range, write, filter, limit);
  } else {
    const RowLayout& row = results.layout();
    const auto write = [&](std::string_view lines) { results.add_formatted(lines); };
    invocation.engine().list_lines(
        range, {row.before_cells, std::string(row.after_row), format == Format::bfile}, write, filter, limit);
  }
  // People think of --n as searching 1..N.
  if (arguments.has("--n") && !arguments.has("--from") && range.last > 0) range.first = 1;
  // At the limit, the rest of the range was not searched.
  const bool cut_short = invocation.engine().last_run().found == limit;
  invocation.finish(
      Summary{noun_of(filter), cut_short ? fmt::format("from {}", range.first) : in_range(range)});
  return kExitSuccess;
}

}  // namespace gpuprimes::cli
