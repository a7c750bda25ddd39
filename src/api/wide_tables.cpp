#include "api/wide_tables.hpp"

#include <numeric>

#include "api/prime_counting.hpp"
#include "api/tables.hpp"

namespace gpuprimes {
namespace {

using ReceiveRows = std::function<void(std::span<const WideTableRow>)>;

struct Sum192 {
  u128 low = 0;
  uint64_t high = 0;

  void fields(auto& words) { words(low, high); }
  void add(u128 value) {
    low += value;
    high += low < value ? 1 : 0;
  }
  void add_product(u128 value, uint64_t times) {
    const u128 upper = u128{high_half(value)} * times;
    add(u128{low_half(value)} * times);
    add(upper << 64U);
    high += high_half(upper);
  }
};

struct WideTotals {
  WideProgress progress;
  u128 reported = 0;  ///< No point up to this needs a row any more.
  Sum192 sum{};
  std::vector<uint64_t> counts{};  ///< By class. There are fewer than 2^64 primes in any range that is taken.

  void fields(auto& words) { words(progress, reported, sum, counts); }
};

class WideRows {
 public:
  WideRows(const WideTable& table, const ReceiveRows& receive)
      : table_(table),
        every_(from_public(table.every)),
        base_(from_public(table.powers)),
        receive_(receive) {}

  [[nodiscard]] std::optional<u128> point_after(u128 x) const {
    if (every_ != 0)
      return x - x % every_ > kMax128 - every_ ? std::nullopt : std::optional(x - x % every_ + every_);
    if (base_ == 0) return std::nullopt;
    u128 power = base_;
    for (; power <= x; power *= base_) {
      if (power > kMax128 / base_) return std::nullopt;
    }
    return power;
  }

  void report_through(u128 x, WideTotals& totals) {
    for (std::optional<u128> point; (point = point_after(totals.reported)) && *point <= x;)
      report(*point, totals);
  }

  void report(u128 x, WideTotals& totals) {
    const Sum192& sum = totals.sum;
    for (uint64_t residue = 0; residue < totals.counts.size(); ++residue) {
      if (totals.counts[residue] == 0 && std::gcd(residue, uint64_t{totals.counts.size()}) != 1) continue;
      rows_.push_back({to_public(x), residue,
                       table_.sums ? Uint192{low_half(sum.low), high_half(sum.low), sum.high}
                                   : Uint192{totals.counts[residue]}});
      if (rows_.size() == 8192) flush();
    }
    totals.reported = x;
  }

  void flush() {
    if (!rows_.empty()) receive_(rows_);
    rows_.clear();
  }

 private:
  const WideTable& table_;
  u128 every_;
  u128 base_;
  const ReceiveRows& receive_;
  std::vector<WideTableRow> rows_;
};

class WideTallyConsumer final : public ConsumerOf<Tally::Item, WideTotals> {
 public:
  WideTallyConsumer(const Tally& tally, WideRows& rows, const WideTotals& earlier)
      : tally_(tally), rows_(rows) {
    state_ = earlier;
  }
  [[nodiscard]] const WideTotals& totals() const { return state_; }

 private:
  bool take(const PartOf<Item>& part) override {
    const Selection& selection = tally_.scan.selection;
    const uint64_t interval_count = tally_.intervals_in(part.range);
    require_result(part.payload.items.size() == u128{interval_count} * tally_.words_per_interval(),
                   part.range, "has the wrong length");
    require_result(part.found <= width(part.range), part.range, "has more matches than numbers");
    selection.require_possible_count(part.range, part.found);
    state_.progress.found += part.found;

    const TallyIntervals<const uint64_t> intervals(tally_, part.payload.items);
    const uint64_t first_interval = tally_.interval_of(part.range.first);
    const uint64_t class_of_origin = low_half(selection.frame.origin % tally_.classes);
    for (uint64_t interval = 0; interval < interval_count; ++interval) {
      if (tally_.step != 0)
        rows_.report_through(selection.frame.number((first_interval + interval) * tally_.step), state_);
      uint64_t residue = class_of_origin;
      for (const uint64_t count : intervals.counts(interval)) {
        state_.counts[residue] += count;
        residue = residue + 1 == tally_.classes ? 0 : residue + 1;
      }
      state_.sum.add(intervals.sum(interval));
      state_.sum.add_product(selection.frame.origin, intervals.counts(interval).front());
    }
    rows_.report_through(selection.frame.number(part.range.last + selection.reach()), state_);
    rows_.flush();
    return true;
  }

  [[nodiscard]] bool fits(const WideTotals& saved) const override {
    return saved.counts.size() == tally_.classes;
  }

  const Tally& tally_;
  WideRows& rows_;
};

// Below 2^64 a plain count has faster ways than a scan. Returns where it ended.
u128 count_narrow_piece(Run& run, Range piece, uint64_t step, WideTotals& totals,
                        const ReceiveRows& receive) {
  const uint64_t last_point = step == 0 ? 0 : piece.last - piece.last % step;
  if (last_point == 0 || last_point < piece.first) {
    totals.progress.found += count_primes(run, piece);
  } else {
    ASSERT(totals.progress.found == 0);
    piece.last = last_point;
    totals.reported = last_point;
    totals.progress.found =
        tabulate_by_steps(run, {piece}, {.every = step}, [&](std::span<const TableRow> rows) {
          std::vector<WideTableRow> widened;
          for (const TableRow& row : rows) widened.push_back({{row.x, 0}, 0, {row.value.low}});
          receive(widened);
        });
  }
  totals.counts.front() = low_half(totals.progress.found);
  return piece.last;
}

}  // namespace

u128 tabulate_wide(Run& run, const WideMatches& matches, const WideTable& table, const ReceiveRows& receive) {
  // One scan serves many points if its frame's origin can be one. Other points each end a scan.
  const uint64_t step = from_public(table.every) <= Frame::kLargestPeriod ? table.every.low : 0;
  const uint64_t classes = std::max<uint64_t>(table.modulus, 1);
  WideRows rows(table, receive);
  WideTotals totals{.progress = {.next = matches.range.first},
                    .reported = std::max<u128>(matches.range.first, 1) - 1};
  totals.counts.resize(classes);
  run.repeat(totals, [&](WideTotals& state) {
    require_state(state.counts.size() == classes);
    std::optional<Numbers128> piece =
        state.progress.finished ? std::nullopt : matches.piece_from(state.progress.next);
    if (!piece) return false;
    const u128 before_first_end = std::max<u128>(piece->first + matches.reach(), 1) - 1;
    // A resumed scan has delivered these rows already.
    run.decide([&] {
      WideTotals unchanged = state;
      rows.report_through(before_first_end, unchanged);
      rows.flush();
      return true;
    });
    state.reported = std::max(state.reported, before_first_end);
    if (step == 0) piece->last = std::min(piece->last, rows.point_after(before_first_end).value_or(kMax128));

    const ProgressTracker::Scope scope = enter_piece(run, *piece, matches.range);
    const Scan scan = matches.scan_of(*piece, std::max<uint64_t>(step, 1));
    if (piece->last <= kMax64 && matches.is_every_prime() && !table.sums && classes == 1) {
      piece->last = count_narrow_piece(run, scan.range, step, state, receive);
    } else {
      const Tally tally = tally_of(run.session(), scan, {table.sums, step, table.modulus});
      WideTallyConsumer consumer(tally, rows, state);
      ask(run, tally, consumer);
      state = consumer.totals();
    }
    state.progress.pass(*piece, matches);
    rows.report_through(piece->last, state);
    rows.flush();
    return true;
  });

  const u128 last = matches.range.last;
  rows.report_through(last, totals);
  if (last == 0 || rows.point_after(last - 1) != last) rows.report(last, totals);
  rows.flush();
  return totals.progress.found;
}

}  // namespace gpuprimes
