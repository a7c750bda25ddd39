// The rows of a table whose numbers may be wide, and the running totals behind them.
#pragma once

#include "api/prime_totals.hpp"

namespace gpuprimes {

using ReceiveRows = std::function<void(std::span<const WideTableRow>)>;

/// How far a table has come.
struct TableState {
  WideProgress progress;
  u128 reported = 0;          ///< No point up to this needs a row any more.
  u128 searched_through = 0;  ///< By scans.
  PrimeTotals totals{};
  PrimeTotals below{};  ///< The range. It has no counts until Gourdon's algorithm has needed them.

  void fields(auto& words) { words(progress, reported, searched_through, totals, below); }
};

/// The first multiple or power above x at which the table has a row, if its range had no end.
std::optional<u128> point_after(const WideTable& table, u128 x);

class TableRows {
 public:
  TableRows(const WideTable& table, const ReceiveRows& receive) : table_(table), receive_(receive) {}

  /// At each point up to x that has none yet.
  void report_through(u128 x, TableState& state);
  /// The same, and then at the end of the range if that is no point.
  void report_to_end(u128 last, TableState& state);
  void flush();

 private:
  void report(u128 x, TableState& state);

  const WideTable& table_;
  const ReceiveRows& receive_;
  std::vector<WideTableRow> rows_;
};

/// Adds a tally's parts to a table, and delivers its rows as soon as each is known.
class TableConsumer final : public ConsumerOf<Tally::Item, TableState> {
 public:
  TableConsumer(const Tally& tally, TableRows& rows, TableState earlier) : tally_(tally), rows_(rows) {
    state_ = std::move(earlier);
  }
  [[nodiscard]] TableState state() const { return state_; }

 private:
  bool take(const PartOf<Item>& part) override;
  [[nodiscard]] bool fits(const TableState& saved) const override {
    return saved.totals.counts.size() == tally_.classes;
  }

  const Tally& tally_;
  TableRows& rows_;
};

}  // namespace gpuprimes
