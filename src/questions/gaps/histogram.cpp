// How many gaps there are of each size.
#include "questions/gaps/big_gaps.hpp"
#include "questions/gaps/gaps.hpp"
#include "questions/gaps/stretches.hpp"
#include "questions/scans.hpp"

namespace gpuprimes {
namespace {

struct Histogram {
  struct Row {
    uint64_t size = 0;
    uint64_t count = 0;
    Integer first_lower = 0;
    void fields(auto& words) { words(size, count, first_lower); }
  };

  RowProgress progress;
  std::vector<Row> rows{};  ///< By size.

  void fields(auto& words) { words(progress, rows); }
};

std::vector<GapCount> histogram_of(Run& run, const Scan& scan) {
  if (has_big_numbers(scan)) return count_gaps_by_wheel(run, scan);
  GapHistogramConsumer consumer;
  ask(run, GapHistogram{scan}, consumer);
  return consumer.finish(scan);
}

}  // namespace

std::vector<GapCountOf<Integer>> find_gap_histogram(Run& run, const Matches& primes) {
  const IntegerRange& range = primes.range;
  require_searchable(run.session(), primes);
  Histogram histogram{{.next = range.first}};
  run.repeat("stretches", histogram, [&](Histogram& state) {
    if (state.progress.finished) return false;
    const Scan scan = find_stretch(run, state.progress.next, primes, kLongestScannedStretch);
    const ProgressTracker::Scope scope = enter_piece(run, numbers_of(scan), range);
    for (const GapCount& more : histogram_of(run, scan)) {
      std::vector<Histogram::Row>::iterator row =
          std::ranges::lower_bound(state.rows, more.size, {}, &Histogram::Row::size);
      if (row == state.rows.end() || row->size != more.size)
        row = state.rows.insert(row, {more.size, 0, scan.selection.frame.integer(more.first_lower)});
      row->count += more.count;
    }
    pass_stretch(state.progress, scan, range);
    return true;
  });
  run.rely_on_primes_to(range.last);
  std::vector<GapCountOf<Integer>> rows;
  for (const Histogram::Row& row : histogram.rows) rows.push_back({row.size, row.count, row.first_lower});
  return rows;
}

}  // namespace gpuprimes
