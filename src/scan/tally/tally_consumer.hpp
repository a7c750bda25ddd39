#pragma once

#include "runtime/consumer.hpp"
#include "scan/tally/tally.hpp"

namespace gpuprimes {

struct TallyState {
  uint64_t multiples_done = 0;  ///< Multiples of the step up to this many steps need no more rows.
  uint64_t found = 0;
  u128 sum = 0;
  std::vector<uint64_t> counts;  ///< By class.

  void fields(auto& words) {
    words(multiples_done, found, sum);
    words.rest(counts);
  }
};

/// Adds up a tally's parts, and delivers its rows as soon as each is known.
class TallyConsumer final : public ConsumerOf<Tally::Item, TallyState> {
 public:
  using Receive = std::function<void(std::span<const TableRow>)>;

  TallyConsumer(const Tally& tally, bool report_sums, Receive receive);

  /// Delivers the remaining rows, and returns the totals.
  TallyState finish();

 private:
  bool take(const PartOf<Item>& part) override;
  [[nodiscard]] bool fits(const TallyState& saved) const override {
    return saved.counts.size() == tally_.classes;
  }
  void report_multiples_through(uint64_t x);
  void report(uint64_t x);
  void flush();

  const Tally& tally_;
  bool report_sums_;
  Receive receive_;
  std::vector<TableRow> rows_;
};

}  // namespace gpuprimes
