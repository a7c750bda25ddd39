// count and sum, which differ only in what they add up.
#include <array>

#include "cli/commands/commands.hpp"
#include "cli/commands/forecast.hpp"
#include "cli/invocation.hpp"
#include "cli/refusal.hpp"
#include "cli/syntax/settings.hpp"

namespace gpuprimes::cli {
namespace {

void write_table(Invocation& invocation, Range range, const Filter& filter, const Table& table,
                 uint64_t base) {
  const bool running = table.every != 0 || base != 0;
  std::vector<std::string> columns;
  if (running) columns.emplace_back("x");
  if (table.modulus != 0) columns.emplace_back("residue");
  const size_t keys = columns.size();
  columns.emplace_back(running ? "value" : "count");
  Results& results = invocation.results();
  results.begin_rows(columns);
  if (table.every != 0) {
    // A lower bound: sums are longer than counts, and classes make more rows.
    const Forecast expected = forecast(range, filter);
    const uint64_t steps = (range.last - range.first) / table.every;
    const uint64_t count = table.modulus != 0 ? 0 : static_cast<uint64_t>(expected.matches / 2);
    results.expect_rows(static_cast<double>(steps), std::array{expected.middle, count});
  }
  const auto write = [&](std::span<const TableRow> rows) {
    for (const TableRow& row : rows) {
      const uint64_t cells[] = {row.x, row.residue, row.value.low};
      const uint64_t* first = cells + (running ? 0 : 1);
      if (row.value.high != 0) {
        results.add_numbers({first, keys}, to_string(row.value));
      } else if (table.modulus != 0) {
        results.add_numbers({first, keys + 1});
      } else {
        results.add_numbers(std::array{row.x, row.value.low});
      }
    }
    results.flush();
  };
  if (base != 0) {
    invocation.engine().tabulate_powers(range, filter, table, base, write);
  } else {
    invocation.engine().tabulate(range, filter, table, write);
  }
}

int total_command(const Arguments& arguments, bool sums) {
  const Range range = read_range(arguments, arguments.operands);
  const Filter filter = read_filter(arguments);
  const Table table{sums, arguments.positive("--every"),
                    filter.residue_class ? 0 : arguments.positive("--mod")};
  arguments.refuse_together("--every", "--powers");
  const uint64_t base = arguments.number("--powers").value_or(0);
  if (arguments.has("--powers") && base < 2) refuse("--powers takes a base of at least 2, not {}", base);
  const bool running = table.every != 0 || base != 0;

  Invocation invocation(arguments,
                        running ? Invocation::Delivery::streamed : Invocation::Delivery::at_the_end);
  invocation.describe(range);
  if (running || table.modulus != 0) {
    write_table(invocation, range, filter, table, base);
  } else {
    invocation.results().answer(sums ? to_string(invocation.engine().sum(range, filter))
                                     : std::to_string(invocation.engine().count(range, filter)));
  }
  invocation.finish(Summary{noun_of(filter), in_range(range)});
  return kExitSuccess;
}

}  // namespace

int count_command(const Arguments& arguments) { return total_command(arguments, false); }

int sum_command(const Arguments& arguments) {
  arguments.refuse_without("--mod", "--residue");
  return total_command(arguments, true);
}

}  // namespace gpuprimes::cli
