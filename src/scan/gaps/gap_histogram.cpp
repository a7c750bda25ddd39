#include "scan/gaps/gap_histogram.hpp"

#include <numeric>

namespace gpuprimes {
namespace {

PartOf<GapBins> part_of(Range range, GapBins bins) {
  bins.checksum &= kMax32;
  return {range, std::accumulate(bins.counts.begin(), bins.counts.end(), uint64_t{0}), std::vector{bins}};
}

}  // namespace

void GapHistogram::reduce_on_host(HostScan& primes, Range starts, SinkOf<Item> sink) const {
  GapBins bins;
  for_each_run(scan, primes, starts, [&](std::span<const uint64_t> run) {
    uint64_t lower = run.front();
    for (const uint64_t upper : run.subspan(1)) {
      bins.add((upper - lower) / 2, 1, lower);
      lower = upper;
    }
    bins.checksum = std::accumulate(run.begin(), run.end() - 1, bins.checksum);
  });
  sink.emit(part_of(starts, bins));
}

void GapHistogram::OnDevice::reduce(Range starts, SinkOf<Item> sink) {
  constexpr size_t kWindowsPerRead = 64;
  opencl::Queue& queue = sieve_.queue();
  GapBins bins;
  std::vector<uint64_t> bases;
  uint32_t first_new_bin = 1;
  // The first windows teach the most about which sizes are new, so they are read sooner.
  size_t windows_to_read = 1;

  const auto collect = [&] {
    const std::vector<GapSummary> summaries = queue.download(summaries_, bases.size());
    for (size_t i = 0; i < bases.size(); ++i) {
      for (size_t bin = 0; bin < GAP_BINS; ++bin) {
        bins.add(bin, summaries[i].counts[bin], bases[i] + ~summaries[i].complemented_firsts[bin]);
        bins.checksum += summaries[i].counts[bin] * bases[i];
      }
      bins.checksum += summaries[i].sum_of_offsets;
    }
    bases.clear();
    windows_to_read = std::min(4 * windows_to_read, kWindowsPerRead);
    while (first_new_bin < GAP_BINS && bins.counts[first_new_bin] != 0) ++first_new_bin;
  };
  for_each_gap_window(scan_, sieve_, starts, [&](const Planes& window, Range lowers) {
    if (bases.empty()) queue.zero(summaries_, kWindowsPerRead);
    const kernels::count_gaps call{.planes = window.words,
                                   .rows = window.rows(),
                                   .end_offset = lowers.last - window.base + 1,
                                   .last_offset = window.range.last - window.base,
                                   .summaries = summaries_,
                                   .summary_index = bases.size(),
                                   .first_new_bin = first_new_bin};
    queue.launch(work_for_lowers(window, {window.base, lowers.last}), call);
    bases.push_back(window.base);
    if (bases.size() == windows_to_read || lowers.last == starts.last) collect();
  });
  sink.emit(part_of(starts, bins));
}

bool GapHistogramConsumer::take(const PartOf<GapBins>& part) {
  using Row = GapHistogramState::Row;
  require_result(part.payload.items.size() == 1, part.range, "has the wrong length");
  const GapBins& more = part.payload.items.front();
  for (size_t bin = 0; bin < GAP_BINS; ++bin) {
    if (more.counts[bin] == 0) continue;
    const uint64_t size = std::max<uint64_t>(2 * bin, 1);
    std::vector<Row>::iterator row = std::ranges::lower_bound(state_.rows, size, {}, &Row::size);
    if (row == state_.rows.end() || row->size != size)
      row = state_.rows.insert(row, {{size, 0, more.first_lowers[bin]}});
    row->count += more.counts[bin];
  }
  return true;
}

std::vector<GapCount> GapHistogramConsumer::finish(Range range) const {
  uint64_t covered = 0;
  for (const GapCount& row : state_.rows)
    covered = saturating_add(covered, saturating_multiply(row.size, row.count));
  require_result(covered <= width(range) && width(range) - covered <= 2 * GAP_LIMIT, range,
                 "has gaps that do not add up to that range");
  return {state_.rows.begin(), state_.rows.end()};
}

std::vector<Gap> records_of(const std::vector<GapCount>& histogram) {
  std::vector<Gap> records;
  for (size_t i = histogram.size(); i-- > 0;) {
    const GapCount& row = histogram[i];
    if (records.empty() || row.first_lower < records.back().lower) {
      records.push_back({row.first_lower, row.first_lower + row.size});
    }
  }
  std::reverse(records.begin(), records.end());
  return records;
}

}  // namespace gpuprimes
