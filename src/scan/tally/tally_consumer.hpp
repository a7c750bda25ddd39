#pragma once

#include "scan/question.hpp"

namespace gpuprimes {

/// Adds up a tally's parts, and delivers its rows as soon as each is known.
class TallyConsumer final : public Consumer {
 public:
  using Receive = std::function<void(std::span<const TableRow>)>;

  TallyConsumer(const Question& question, bool report_sums, Receive receive);

  bool accept(const Part& part) override;
  [[nodiscard]] std::vector<uint64_t> save() const override;
  void restore(std::span<const uint64_t> state) override;

  /// Delivers the remaining rows, and returns the number of matches.
  uint64_t finish();

 private:
  void report_multiples_through(uint64_t x);
  void report(uint64_t x);
  void flush();

  const Question& question_;
  bool report_sums_;
  Receive receive_;
  uint64_t multiples_done_;  ///< Multiples of the step up to this many steps need no more rows.
  uint64_t found_ = 0;
  Uint128 sum_;
  std::vector<uint64_t> counts_;
  std::vector<TableRow> rows_;
};

}  // namespace gpuprimes
