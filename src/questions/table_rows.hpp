// The rows of a table, and the running totals behind them.
#pragma once

#include <numeric>

#include "gpuprimes/engine.hpp"

#include "questions/converter.hpp"
#include "questions/matches.hpp"

namespace gpuprimes {

struct ReceiveRows {
  Receiver<TableRowOf<Integer>> any{};
  /// If it is set, the range ends below 2^64, and dense rows go here, which is quicker.
  Receiver<TableRow> in_words{};
};

struct PrimeTotals {
  Integer sum{};
  std::vector<u128> counts{};  ///< By class, if the table has classes, and else just one.

  [[nodiscard]] u128 found() const;
  void fields(auto& words) { words(counts, sum); }
};

/// How far a table has come.
struct TableState {
  RowProgress progress;
  Integer reported = 0;          ///< No point up to this needs a row any more.
  Integer searched_through = 0;  ///< By scans.
  PrimeTotals totals{};
  PrimeTotals below{};  ///< The range. It has no counts until Gourdon's algorithm has needed them.

  void fields(auto& words) { words(progress, reported, searched_through, totals, below); }
};

/// The state before a range.
TableState empty_table(const Integer& first, uint64_t classes);

/// The first multiple or power above x at which the table has a row, if its range had no end.
std::optional<Integer> point_after(const Table& table, const Integer& x);

class TableRows {
 public:
  TableRows(const Table& table, const ReceiveRows& receive, uint64_t threads = 1)
      : table_(table),
        receive_(receive),
        converter_(receive.any, threads),
        word_converter_(receive.in_words, threads) {}

  /// At each point up to x that has none yet.
  void report_through(const Integer& x, TableState& state);
  /// The same, and then at the end of the range if that is no point.
  void report_to_end(const Integer& last, TableState& state);
  /// At so many multiples from `first` on, which is the first that has no row yet. Several threads ask what
  /// each adds to the state's totals: `count_at(point, residue)` and `sum_at(point)`, with points from 0.
  template <typename CountAt, typename SumAt>
  void report_multiples(const Integer& first, uint64_t points, TableState& state, const CountAt& count_at,
                        const SumAt& sum_at);
  void flush();

 private:
  /// Enough for many threads to write.
  static constexpr size_t kRowsAtOnce = 32'768;

  /// A class that shares a factor with the modulus has a row only once it has a match.
  static bool has_row(u128 count, uint64_t residue, uint64_t classes) {
    return count != 0 || std::gcd(residue, classes) == 1;
  }
  void report(const Integer& x, TableState& state);

  const Table& table_;
  const ReceiveRows& receive_;
  Converter<TableRowOf<Integer>> converter_;
  Converter<TableRow> word_converter_;
  std::vector<TableRowOf<Integer>> rows_;
  size_t used_ = 0;
  std::optional<Integer> reported_;    ///< As of the latest call,
  std::optional<Integer> next_point_;  ///< and the point after that.
};

template <typename CountAt, typename SumAt>
void TableRows::report_multiples(const Integer& first, uint64_t points, TableState& state,
                                 const CountAt& count_at, const SumAt& sum_at) {
  if (points == 0) return;
  flush();
  const PrimeTotals& totals = state.totals;
  const uint64_t classes = totals.counts.size();
  const Integer last = first + table_.every * (points - 1);
  const size_t bits = std::max(last, table_.sums ? totals.sum + sum_at(points - 1) : 0).bits();
  walk({0, points - 1}, [&](Range rest) {
    std::vector<uint64_t> shown;
    std::vector<uint64_t> hidden;
    for (uint64_t residue = 0; residue < classes; ++residue)
      (has_row(totals.counts[residue] + count_at(rest.first, residue), residue, classes) ? shown : hidden)
          .push_back(residue);
    rest.last = first_where(rest, [&](uint64_t point) {
      return std::ranges::any_of(hidden, [&](uint64_t residue) { return count_at(point + 1, residue) != 0; });
    });
    const auto fill = [&, skipped = rest.first, is_small = !is_big(last), origin = wrapped_u128(first),
                       every = wrapped_u128(table_.every)](TableRowOf<Integer>* row, uint64_t point) {
      point += skipped;
      for (const uint64_t residue : shown) {
        // Each is assigned in place, because copying a number that was just built stalls the processor.
        if (is_small) {
          row->x = origin + every * point;
        } else {
          row->x = first + table_.every * point;
        }
        row->residue = residue;
        if (table_.sums) {
          row->value = totals.sum;
          row->value += sum_at(point);
        } else {
          row->value = totals.counts[residue] + count_at(point, residue);
        }
        ++row;
      }
    };
    // Each kind of table gets a loop of its own.
    const auto pass_on_words = [&](auto residues, auto value_at) {
      const auto fill_words = [residues, value_at, skipped = rest.first, origin = first.word(0),
                               every = table_.every.word(0)](TableRow* row, uint64_t point) {
        point += skipped;
        for (const uint64_t residue : residues)
          *row++ = {origin + every * point, residue, to_public(value_at(point, residue))};
      };
      word_converter_.pass_on_rows(width(rest), residues.size(), 128, fill_words);
    };
    constexpr std::array<uint64_t, 1> kOneClass{0};
    const auto count_through = [count_at, before = totals.counts.data()](uint64_t point, uint64_t residue) {
      return before[residue] + count_at(point, residue);
    };
    if (!receive_.in_words) {
      converter_.pass_on_rows(width(rest), shown.size(), bits, fill);
    } else if (table_.sums) {
      pass_on_words(kOneClass,
                    [&sum_at, before = wrapped_u128(totals.sum)](uint64_t point, uint64_t /*residue*/) {
                      return before + wrapped_u128(sum_at(point));
                    });
    } else if (classes == 1) {
      pass_on_words(kOneClass, count_through);
    } else {
      pass_on_words(std::span(shown), count_through);
    }
    return rest.last;
  });
  state.reported = last;
}

/// Adds a tally's parts to a table, and delivers its rows as soon as each is known.
class TableConsumer final : public ConsumerOf<Tally::Item, TableState> {
 public:
  TableConsumer(const Tally& tally, TableRows& rows, TableState earlier)
      : tally_(tally), rows_(rows), found_before_(earlier.progress.found) {
    state_ = std::move(earlier);
  }
  [[nodiscard]] TableState state() && { return std::move(state_); }

 private:
  bool take(const PartOf<Item>& part) override;
  [[nodiscard]] bool fits(const TableState& saved) const override {
    return saved.totals.counts.size() == tally_.classes;
  }

  const Tally& tally_;
  TableRows& rows_;
  u128 found_before_;
};

/// The totals of one scan, for a table without points.
PrimeTotals add_up_scan(Run& run, const Scan& scan, const Table& table = {});
inline uint64_t count_matches(Run& run, const Scan& scan) { return low_half(add_up_scan(run, scan).found()); }

/// Throws WrongResult unless they do.
void require_counts_agree(bool agree);

}  // namespace gpuprimes
