#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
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

double merit_of(uint64_t size, uint64_t lower) {
  return static_cast<double>(size) / std::log(static_cast<double>(lower));
}

double merit_of(uint64_t size, const Integer& lower) {
  return lower.fits_word() ? merit_of(size, lower.word(0))
                           : static_cast<double>(size) / (bits_of(lower) * std::numbers::ln2);
}

/// Rows that start with a gap's size, and may end with its merit.
class GapRows {
 public:
  GapRows(Results& results, std::vector<std::string> columns, bool with_merit)
      : results_(results), with_merit_(with_merit) {
    columns.resize(columns.size() + (with_merit ? 1 : 0), "merit");
    RowLayout layout(results.format(), columns);
    if (with_merit) layout.unquote_last_cell();
    results.begin_rows(columns, layout);
  }

  template <typename Number>
  void add(std::span<const GapOf<Number>> gaps) {
    if (gaps.empty()) return;
    const size_t bits = Integer(gaps.back().upper).bits();
    if (results_.format() == Format::bfile)
      return results_.add_terms(gaps.size(), bits,
                                [gaps](size_t row) -> const Number& { return gaps[row].lower; });
    results_.add_rows(gaps.size(), bits, [gaps, with_merit = with_merit_](Cells& cells, size_t row) {
      const GapOf<Number>& gap = gaps[row];
      const uint64_t size = Integer(gap.upper - gap.lower).word(0);
      cells.add(size);
      cells.add(gap.lower);
      cells.add(gap.upper);
      if (with_merit) cells.add_measurement(merit_of(size, gap.lower));
    });
  }

  /// No first lower prime has more than `bits`.
  void add_counts(std::span<const GapCountOf<Integer>> histogram, size_t bits) {
    if (results_.format() == Format::text && results_.output().is_terminal()) return add_bars(histogram);
    results_.add_rows(histogram.size(), bits, [&](Cells& cells, size_t index) {
      const GapCountOf<Integer>& row = histogram[index];
      cells.add(row.size);
      cells.add(row.count);
      cells.add(row.first_lower);
      if (with_merit_) cells.add_measurement(merit_of(row.size, row.first_lower));
    });
  }

 private:
  void add_bars(std::span<const GapCountOf<Integer>> histogram) {
    constexpr double kLongestBar = 36;
    const auto cells_of_row = [this](const GapCountOf<Integer>& row) {
      return std::array{std::to_string(row.size), std::to_string(row.count), to_string(row.first_lower),
                        with_merit_ ? fmt::format("{:.4f}", merit_of(row.size, row.first_lower)) : ""};
    };
    std::array<size_t, 4> widths{};
    uint64_t most = 0;
    for (const GapCountOf<Integer>& row : histogram) {
      std::ranges::transform(
          widths, cells_of_row(row), widths.begin(),
          [](size_t width, const std::string& cell) { return std::max(width, cell.size()); });
      most = std::max(most, row.count);
    }
    for (const GapCountOf<Integer>& row : histogram) {
      std::string line;
      for (size_t column = 0; const std::string& cell : cells_of_row(row)) {
        if (!cell.empty()) line += fmt::format("{:>{}} ", cell, widths.at(column++));
      }
      const double share = static_cast<double>(row.count) / static_cast<double>(most);
      results_.add_formatted(line.append(static_cast<size_t>(std::ceil(share * kLongestBar)), '#') + '\n');
    }
  }

  Results& results_;
  bool with_merit_;
};

void write_histogram(Invocation& invocation, const Query& query, bool with_merit) {
  GapRows rows(invocation.results(), {"gap", "count", "first_lower"}, with_merit);
  std::vector<GapCountOf<Integer>> histogram = invocation.engine().gap_histogram(query.range());
  histogram.resize(std::min<uint64_t>(histogram.size(), query.limit));
  rows.add_counts(histogram, query.last.bits());
  invocation.finish(
      Summary{"gap", part_searched({.first = query.first, .last = query.last, .whole = query.whole})});
}

// A checkpoint does not cover the rows of records, so a killed run must leave none in the next one's way.
void write_records(Invocation& invocation, const Query& query, GapRows& rows) {
  std::vector<GapOf<Integer>> unwritten;
  const auto write = [&](std::span<const GapOf<Integer>> gaps) {
    if (!invocation.results().output().is_file()) return rows.add(gaps);
    unwritten.insert(unwritten.end(), gaps.begin(), gaps.end());
  };
  invocation.engine().record_gaps(query.range(), write, query.limit);
  rows.add<Integer>(unwritten);
}

void write_gaps(Invocation& invocation, const Query& query, std::optional<LeastGap> at_least,
                bool with_merit) {
  const bool only_lowers = invocation.results().format() == Format::bfile;
  GapRows rows(
      invocation.results(),
      only_lowers ? std::vector<std::string>{"lower"} : std::vector<std::string>{"gap", "lower", "upper"},
      with_merit);
  if (at_least) {
    // The sizes of gaps fall off about exponentially.
    const Estimate primes = estimate({query.first, query.last});
    const double size = std::max(static_cast<double>(at_least->size), at_least->merit * primes.spacing);
    const double gaps = primes.matches * std::exp(-size / primes.spacing);
    const bool ends_early = gaps > static_cast<double>(query.limit);
    const std::array<Integer, 2> typical_row{saturating_cast(size), ends_early ? query.first : primes.middle};
    if (query.limit != kEndless)
      invocation.results().expect_rows(ends_early ? static_cast<double>(query.limit) : gaps,
                                       std::span(typical_row).subspan(only_lowers ? 1 : 0));
  }
  Engine& engine = invocation.engine();
  if (!at_least) {
    write_records(invocation, query, rows);
  } else if (query.ends_fit_words()) {
    engine.gaps(
        query.range_in_words(), *at_least, [&](std::span<const Gap> gaps) { rows.add(gaps); }, query.limit);
  } else {
    engine.gaps(
        query.range(), *at_least, [&](std::span<const GapOf<Integer>> gaps) { rows.add(gaps); }, query.limit);
  }
  invocation.finish(Summary{at_least ? "gap" : "record gap", part_searched(query, invocation.found())});
}

}  // namespace

int gaps_command(const Arguments& arguments) {
  const Query query = read_query(arguments);
  arguments.refuse_together("--min", "--histogram");
  arguments.refuse_together("--min-merit", "--histogram");
  const bool histogram = arguments.has("--histogram");
  if (histogram && query.is_open_ended) {
    refuse(
        "--histogram is known only at the end of a range; give one, as in: gpuprimes gaps 1e9 --histogram");
  }
  std::optional<LeastGap> at_least;
  if (const std::optional<Integer> size = arguments.number("--min")) at_least = saturating_u64(*size);
  if (arguments.has("--min-merit")) {
    const uint64_t millionths = read_setting("--min-merit", arguments.text("--min-merit"), parse_millionths);
    at_least = {at_least.value_or(0).size, static_cast<double>(millionths) / 1e6};
  }

  Invocation invocation(arguments,
                        at_least ? Invocation::Delivery::streamed : Invocation::Delivery::at_the_end);
  invocation.describe(query);
  if (histogram) {
    write_histogram(invocation, query, arguments.has("--merit"));
  } else {
    write_gaps(invocation, query, at_least, arguments.has("--merit"));
  }
  return kExitSuccess;
}

}  // namespace gpuprimes::cli
