// count and sum, which differ only in what they add up.
#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/commands/commands.hpp"
#include "cli/commands/estimate.hpp"
#include "cli/invocation.hpp"
#include "cli/refusal.hpp"
#include "cli/syntax/query.hpp"

namespace gpuprimes::cli {
namespace {

Table read_table(const Arguments& arguments, bool sums) {
  const Integer every = arguments.positive_number("--every");
  // The library names the largest modulus of a table, which is far lower.
  const uint64_t modulus =
      arguments.has("--residue") ? 0 : saturating_u64(arguments.positive_number("--mod"));
  arguments.refuse_together("--every", "--powers");
  const Integer base = arguments.number("--powers").value_or(0);
  if (arguments.has("--powers") && base < 2)
    refuse("--powers takes a base of at least 2, not {}", brief_text(base));
  return {sums, every, modulus, base};
}

bool has_running_totals(const Table& table) { return table.every != 0 || table.powers != 0; }

// Empty for a last row that is at no positive multiple or power.
std::optional<Integer> index_of_point(Integer x, const Table& table) {
  if (table.every != 0) return x != 0 && x % table.every == 0 ? std::optional(x / table.every) : std::nullopt;
  uint64_t exponent = 0;
  for (; x >= table.powers && x % table.powers == 0; x = x / table.powers) ++exponent;
  return x == 1 && exponent != 0 ? std::optional(exponent) : std::nullopt;
}

// A row's value, in a type that the row writer takes.
const Integer& value_of(const TableRowOf<Integer>& row) { return row.value; }
u128 value_of(const TableRow& row) { return from_public(row.value); }

template <typename Row>
void add_rows(Results& results, const Table& table, std::span<const Row> rows) {
  const size_t bits = std::max<Integer>(rows.back().x, rows.back().value).bits() + 1;
  if (results.format() == Format::bfile) {
    results.add_terms(
        rows.size() - (index_of_point(rows.back().x, table) ? 0 : 1), bits,
        [rows](size_t row) -> decltype(auto) { return value_of(rows[row]); },
        index_of_point(rows.front().x, table));
    return;
  }
  results.add_rows(
      rows.size(), bits,
      [rows, has_x = has_running_totals(table), has_residue = table.modulus != 0](Cells& cells, size_t row) {
        if (has_x) cells.add(rows[row].x);
        if (has_residue) cells.add(rows[row].residue);
        cells.add(value_of(rows[row]));
      });
}

void write_table(Invocation& invocation, const Query& query, const Table& table) {
  const bool running = has_running_totals(table);
  std::vector<std::string> columns;
  columns.reserve(3);
  Results& results = invocation.results();
  const bool has_x = running && results.format() != Format::bfile;
  if (has_x) columns.emplace_back("x");
  if (table.modulus != 0) columns.emplace_back("residue");
  columns.emplace_back(running ? "value" : "count");
  results.begin_rows(columns);
  if (table.every != 0) {
    // A lower bound: sums are longer than counts, and classes make more rows.
    const Estimate expected = estimate(query);
    const Integer steps = (query.last - query.first) / table.every;
    const Integer count = table.modulus != 0 ? 0 : saturating_cast(expected.matches / 2);
    const std::array typical_row{expected.middle, count};
    results.expect_rows(to_real(steps), std::span(typical_row).subspan(has_x ? 0 : 1));
  }
  const auto write = [&](auto rows) { add_rows(results, table, rows); };
  if (query.ends_fit_words()) {
    invocation.engine().tabulate(query.range_in_words(), query.filter, table, Receiver<TableRow>(write));
  } else {
    invocation.engine().tabulate(query.range(), query.filter, table, Receiver<TableRowOf<Integer>>(write));
  }
}

int total_command(const Arguments& arguments, bool sums) {
  const Query query = read_query(arguments);
  const Table table = read_table(arguments, sums);
  const bool running = has_running_totals(table);

  Invocation invocation(arguments,
                        running ? Invocation::Delivery::streamed : Invocation::Delivery::at_the_end);
  invocation.describe(query);
  if (running || table.modulus != 0) {
    write_table(invocation, query, table);
  } else {
    Engine& engine = invocation.engine();
    invocation.results().answer(sums ? engine.sum(query.range(), query.filter)
                                     : engine.count(query.range(), query.filter));
  }
  invocation.finish(Summary{noun_of(query), part_searched(query)});
  return kExitSuccess;
}

}  // namespace

int count_command(const Arguments& arguments) { return total_command(arguments, false); }

int sum_command(const Arguments& arguments) {
  arguments.refuse_without("--mod", "--residue");
  return total_command(arguments, true);
}

}  // namespace gpuprimes::cli
