#include "api/table_rows.hpp"

#include <numeric>

namespace gpuprimes {

std::optional<u128> point_after(const WideTable& table, u128 x) {
  if (const u128 every = from_public(table.every); every != 0)
    return x - x % every > kMax128 - every ? std::nullopt : std::optional(x - x % every + every);
  const u128 base = from_public(table.powers);
  if (base == 0) return std::nullopt;
  u128 power = base;
  for (; power <= x; power *= base) {
    if (power > kMax128 / base) return std::nullopt;
  }
  return power;
}

void TableRows::report_through(u128 x, TableState& state) {
  for (std::optional<u128> point; (point = point_after(table_, state.reported)) && *point <= x;)
    report(*point, state);
}

void TableRows::report_to_end(u128 last, TableState& state) {
  report_through(last, state);
  if (last == 0 || point_after(table_, last - 1) != last) report(last, state);
  flush();
}

void TableRows::report(u128 x, TableState& state) {
  const std::vector<u128>& counts = state.totals.counts;
  for (uint64_t residue = 0; residue < counts.size(); ++residue) {
    if (counts[residue] == 0 && std::gcd(residue, uint64_t{counts.size()}) != 1) continue;
    const Sum192 value = table_.sums ? state.totals.sum : Sum192{counts[residue]};
    rows_.push_back({to_public(x), residue, {low_half(value.low), high_half(value.low), value.high}});
    if (rows_.size() == 8192) flush();
  }
  state.reported = x;
}

void TableRows::flush() {
  if (!rows_.empty()) receive_(rows_);
  rows_.clear();
}

bool TableConsumer::take(const PartOf<Item>& part) {
  const Selection& selection = tally_.scan.selection;
  const uint64_t interval_count = tally_.intervals_in(part.range);
  require_result(part.payload.items.size() == u128{interval_count} * tally_.words_per_interval(), part.range,
                 "has the wrong length");
  require_result(part.found <= width(part.range), part.range, "has more matches than numbers");
  selection.require_possible_count(part.range, part.found);
  state_.progress.found += part.found;

  const TallyIntervals<const uint64_t> intervals(tally_, part.payload.items);
  const uint64_t first_interval = tally_.interval_of(part.range.first);
  const uint64_t class_of_origin = low_half(selection.frame.origin % tally_.classes);
  PrimeTotals& totals = state_.totals;
  for (uint64_t interval = 0; interval < interval_count; ++interval) {
    if (tally_.step != 0)
      rows_.report_through(selection.frame.number((first_interval + interval) * tally_.step), state_);
    uint64_t residue = class_of_origin;
    for (const uint64_t count : intervals.counts(interval)) {
      totals.counts[residue] += count;
      residue = residue + 1 == tally_.classes ? 0 : residue + 1;
    }
    totals.sum.add(intervals.sum(interval));
    totals.sum.add_product(selection.frame.origin, intervals.counts(interval).front());
  }
  rows_.report_through(selection.frame.number(part.range.last + selection.reach()), state_);
  rows_.flush();
  return true;
}

}  // namespace gpuprimes
