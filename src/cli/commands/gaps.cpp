#include <algorithm>
#include <array>
#include <cmath>

#include "cli/commands/commands.hpp"
#include "cli/commands/forecast.hpp"
#include "cli/invocation.hpp"
#include "cli/refusal.hpp"
#include "cli/syntax/settings.hpp"

namespace gpuprimes::cli {
namespace {

void write_bars(Results& results, const std::vector<GapCount>& histogram) {
  constexpr double kLongestBar = 36;
  GapCount most;
  for (const GapCount& row : histogram) {
    most = {row.size, std::max(most.count, row.count), std::max(most.first_lower, row.first_lower)};
  }
  const auto width = [](uint64_t number) { return std::to_string(number).size(); };
  for (const GapCount& row : histogram) {
    const double share = static_cast<double>(row.count) / static_cast<double>(most.count);
    results.add_formatted(fmt::format("{:{}} {:{}} {:{}} {}\n", row.size, width(most.size), row.count,
                                      width(most.count), row.first_lower, width(most.first_lower),
                                      std::string(static_cast<size_t>(std::ceil(share * kLongestBar)), '#')));
  }
}

void write_histogram(Invocation& invocation, Range range) {
  Results& results = invocation.results();
  results.begin_rows({"gap", "count", "first_lower"});
  const std::vector<GapCount> histogram = invocation.engine().gap_histogram(range);
  if (results.format() == Format::text && results.output().is_terminal()) {
    write_bars(results, histogram);
    return;
  }
  for (const GapCount& row : histogram) results.add_numbers(std::array{row.size, row.count, row.first_lower});
}

void write_gaps(Invocation& invocation, Range range, std::optional<uint64_t> at_least) {
  Results& results = invocation.results();
  results.begin_rows({"gap", "lower", "upper"});
  const auto write = [&](std::span<const Gap> gaps) {
    for (const Gap& gap : gaps) results.add_numbers(std::array{gap.upper - gap.lower, gap.lower, gap.upper});
    results.flush();
  };
  if (at_least) {
    // The sizes of gaps fall off about exponentially.
    const Forecast primes = forecast(range);
    results.expect_rows(primes.matches * std::exp(-static_cast<double>(*at_least) / primes.spacing),
                        std::array{*at_least, primes.middle});
    invocation.engine().gaps(range, *at_least, write);
  } else {
    write(invocation.engine().record_gaps(range));
  }
}

}  // namespace

int gaps_command(const Arguments& arguments) {
  const Range range = read_range(arguments, arguments.operands);
  arguments.refuse_together("--min", "--histogram");
  const std::optional<uint64_t> at_least = arguments.number("--min");

  Invocation invocation(arguments,
                        at_least ? Invocation::Delivery::streamed : Invocation::Delivery::at_the_end);
  invocation.describe(range);
  const bool histogram = arguments.has("--histogram");
  if (histogram) {
    write_histogram(invocation, range);
  } else {
    write_gaps(invocation, range, at_least);
  }
  invocation.finish(Summary{at_least || histogram ? "gap" : "record gap", in_range(range)});
  return kExitSuccess;
}

}  // namespace gpuprimes::cli
