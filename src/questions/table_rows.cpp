#include "questions/table_rows.hpp"

#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "core/wording.hpp"

namespace gpuprimes {

u128 PrimeTotals::found() const { return std::accumulate(counts.begin(), counts.end(), u128{0}); }

TableState empty_table(const Integer& first, uint64_t classes) {
  return {.progress = {.next = first},
          .reported = std::max<Integer>(first, 1) - 1,
          .totals = {.counts = std::vector<u128>(classes)}};
}

std::optional<Integer> point_after(const Table& table, const Integer& x) {
  if (table.every != 0) return x - x % table.every + table.every;
  if (table.powers == 0) return std::nullopt;
  // The logarithms are not exact, so this starts a little low.
  const double exponent = std::max(bits_of(x) / bits_of(table.powers) - 1, 1.0);
  Integer point = power(table.powers, static_cast<unsigned>(exponent));
  while (point <= x) point = point * table.powers;
  return point;
}

void TableRows::report_through(const Integer& x, TableState& state) {
  // Remembering the next point spares a table of millions of rows a division for each.
  if (reported_ != state.reported) next_point_ = point_after(table_, state.reported);
  while (next_point_ && *next_point_ <= x) {
    report(*next_point_, state);
    if (table_.every != 0) {
      *next_point_ += table_.every;
    } else {
      next_point_ = *next_point_ * table_.powers;
    }
  }
  reported_ = state.reported;
}

void TableRows::report_to_end(const Integer& last, TableState& state) {
  report_through(last, state);
  if (last == 0 || point_after(table_, last - 1) != last) report(last, state);
  flush();
}

void TableRows::report(const Integer& x, TableState& state) {
  const PrimeTotals& totals = state.totals;
  const std::span<const u128> counts = totals.counts;
  for (uint64_t residue = 0; residue < counts.size(); ++residue) {
    if (!has_row(counts[residue], residue, counts.size())) continue;
    if (used_ == rows_.size()) rows_.resize(2 * used_ + 1);
    TableRowOf<Integer>& row = rows_[used_];
    row.x = x;
    row.residue = residue;
    row.value = table_.sums ? totals.sum : counts[residue];
    if (++used_ == kRowsAtOnce) flush();
  }
  state.reported = x;
}

void TableRows::flush() {
  if (used_ != 0) receive_.any(std::span(rows_).first(std::exchange(used_, 0)));
}

bool TableConsumer::take(const PartOf<Item>& part) {
  const Selection& selection = tally_.scan.selection;
  const uint64_t interval_count = tally_.intervals_in(part.range);
  require_result(part.payload.items.size() == u128{interval_count} * tally_.words_per_interval(), part.range,
                 "has the wrong length");
  require_result(part.found <= width(part.range), part.range, "has more matches than numbers");
  selection.require_possible_count(part.range, part.found);
  state_.progress.found += part.found;
  selection.require_possible_count({tally_.scan.range.first, part.range.last},
                                   saturating_u64(state_.progress.found - found_before_));

  const TallyIntervals<const uint64_t> intervals(tally_, part.payload.items);
  const uint64_t first_interval = tally_.interval_of(part.range.first);
  const u128 origin = selection.frame.number(0);
  const uint64_t class_of_origin = low_half(origin % tally_.classes);
  const auto count_at = [intervals, class_of_origin, classes = tally_.classes](uint64_t interval,
                                                                               uint64_t residue) {
    return intervals.counts(interval)[residue - class_of_origin + (residue < class_of_origin ? classes : 0)];
  };
  const auto sum_at = [&](uint64_t interval) {
    Integer sum = intervals.sum(interval);
    if (origin != 0) sum += selection.frame.origin * intervals.counts(interval).front();
    return sum;
  };
  const u128 sum_of_starts = tally_.with_sums ? intervals.sum(interval_count - 1) : 0;
  require_result(!tally_.with_sums || (u128{part.found} * part.range.first <= sum_of_starts &&
                                       sum_of_starts <= u128{part.found} * part.range.last),
                 part.range, "has a sum that its number of matches cannot have");
  if (tally_.step != 0) {
    const Integer point = origin + first_interval * tally_.step;
    rows_.report_through(point, state_);
    rows_.report_multiples(point + tally_.step, interval_count - 1, state_, count_at, sum_at);
  }
  for (uint64_t residue = 0; residue < tally_.classes; ++residue)
    state_.totals.counts[residue] += count_at(interval_count - 1, residue);
  if (tally_.with_sums) state_.totals.sum += sum_at(interval_count - 1);
  rows_.report_through(selection.frame.number(part.range.last + selection.reach()), state_);
  rows_.flush();
  return true;
}

PrimeTotals add_up_scan(Run& run, const Scan& scan, const Table& table) {
  const Tally tally = tally_of(run.session(), scan, table);
  const ReceiveRows nobody{};
  TableRows no_rows(table, nobody);
  TableConsumer consumer(tally, no_rows, empty_table(0, tally.classes));
  ask(run, tally, consumer);
  return std::move(consumer).state().totals;
}

void require_counts_agree(bool agree) {
  if (!agree)
    throw WrongResult(
        fmt::format("two counts of the same primes contradict each other; run {}", wording.selftest));
}

}  // namespace gpuprimes
