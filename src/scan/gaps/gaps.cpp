#include "scan/gaps/gaps.hpp"

#include <numeric>

#include "os/clock.hpp"
#include "scan/checks.hpp"
#include "scan/part_buffer.hpp"

namespace gpuprimes {
namespace {

template <typename Visit>
void for_each_gap(const Question& question, HostScan& scan, Range lowers, const Visit& visit) {
  const uint64_t horizon = gap_horizon(question, lowers.last);
  uint64_t previous = 0;
  const auto require_short = [&](uint64_t upper) {
    if (upper - previous >= kGapLimit) require(false, lowers, "has a gap larger than any below 2^64");
  };
  scan.for_each({lowers.first, horizon}, [&](uint64_t prime) {
    if (previous != 0 && previous <= lowers.last) {
      require_short(prime);
      visit(Gap{previous, prime});
    }
    previous = prime;
  });
  if (previous != 0 && previous <= lowers.last) require_short(horizon);
}

void emit_histogram(Range range, const GapHistogram& histogram, const PartSink& sink) {
  const uint64_t found = std::accumulate(histogram.counts.begin(), histogram.counts.end(), uint64_t{0});
  sink.emit({range, found, Payload::of(std::vector{histogram})});
}

// One group for each tile, which owns 15 rows.
opencl::Grid grid_for_lowers(const opencl::Queue& queue, const Planes& window, Range lowers) {
  const uint64_t rows = (lowers.last - window.base) / kRowSpan - (lowers.first - window.base) / kRowSpan + 1;
  return {divide_up(rows, 15), queue.grid_for(1, 128).group_size};
}

}  // namespace

uint64_t gap_horizon(const Question& question, uint64_t last) {
  return std::min(saturating_add(last, kGapLimit), question.range.last);
}

void gaps_on_host(const Question& question, HostScan& scan, Range range, const PartSink& sink) {
  if (question.product == Product::gap_list) {
    PartBuffer<Gap> buffer(range, sink);
    for_each_gap(question, scan, range, [&](Gap gap) {
      if (gap.upper - gap.lower >= question.smallest_gap) buffer.add(gap.lower, gap);
    });
    buffer.finish();
    return;
  }
  walk(range, [&](Range part) {
    if (part.first < kFirstDeviceNumber) part.last = std::min(part.last, kFirstDeviceNumber - 1);
    GapHistogram histogram;
    uint32_t checksum = 0;
    for_each_gap(question, scan, part, [&](Gap gap) {
      histogram.add((gap.upper - gap.lower) / 2, 1, gap.lower);
      checksum += narrow(gap.lower);
    });
    histogram.checksum = checksum;
    emit_histogram(part, histogram, sink);
    return part.last;
  });
}

DeviceGapHistogram::DeviceGapHistogram(const Question& question, DeviceSieve& sieve)
    : question_(question),
      sieve_(sieve),
      count_gaps_(sieve.queue().device(), sieve.queue().device().program(kKernelFiles[0]), "count_gaps") {}

void DeviceGapHistogram::compute(Range range, const PartSink& sink) {
  struct Summary {
    std::array<uint32_t, kGapBins> counts;
    std::array<uint32_t, kGapBins> complemented_firsts;
    uint32_t sum_of_offsets;
  };
  constexpr size_t kWindowsPerRead = 64;
  opencl::Queue& queue = sieve_.queue();
  GapHistogram histogram;
  std::vector<uint64_t> bases;
  uint32_t first_new_bin = 1;
  // The first windows teach the most about which sizes are new, so they are read sooner.
  size_t windows_to_read = 1;

  const auto collect = [&] {
    const std::vector<Summary> summaries = queue.download<Summary>(summaries_, bases.size());
    for (size_t i = 0; i < bases.size(); ++i) {
      for (size_t bin = 0; bin < kGapBins; ++bin) {
        histogram.add(bin, summaries[i].counts[bin], bases[i] + ~summaries[i].complemented_firsts[bin]);
        histogram.checksum += summaries[i].counts[bin] * bases[i];
      }
      histogram.checksum = (histogram.checksum + summaries[i].sum_of_offsets) & kMax32;
    }
    bases.clear();
    windows_to_read = std::min(4 * windows_to_read, kWindowsPerRead);
    while (first_new_bin < kGapBins && histogram.counts[first_new_bin] != 0) ++first_new_bin;
  };
  walk(range, [&](Range rest) {
    const uint64_t last = prefix(rest, sieve_.window_span(rest.first)).last;
    const Planes window = sieve_.window({rest.first, gap_horizon(question_, last)});
    if (bases.empty()) queue.zero(summaries_, kWindowsPerRead * sizeof(Summary));
    queue.launch(count_gaps_, grid_for_lowers(queue, window, {window.base, last}), window.words,
                 window.rows(), narrow(last - window.base + 1), narrow(window.range.last - window.base),
                 summaries_, narrow(bases.size()), first_new_bin);
    bases.push_back(window.base);
    if (bases.size() == windows_to_read || last == range.last) collect();
    return last;
  });
  emit_histogram(range, histogram, sink);
}

DeviceGapList::DeviceGapList(const Question& question, DeviceSieve& sieve)
    : question_(question),
      sieve_(sieve),
      find_gaps_(sieve.queue().device(), sieve.queue().device().program(kKernelFiles[0]), "find_gaps") {}

void DeviceGapList::compute(Range range, const PartSink& sink) {
  walk(range, [&](Range rest) {
    const Range lowers = prefix(rest, sieve_.window_span(rest.first));
    const Planes window = sieve_.window({lowers.first, gap_horizon(question_, lowers.last)});
    walk(lowers, [&](Range unlisted) { return emit_some(window, unlisted, sink); });
    return lowers.last;
  });
}

uint64_t DeviceGapList::emit_some(const Planes& window, Range lowers, const PartSink& sink) {
  constexpr uint32_t kCapacity = 1U << 17U;
  using Offsets = std::array<uint32_t, 2>;
  opencl::Queue& queue = sieve_.queue();
  queue.reserve(gaps_, kCapacity * sizeof(Offsets));
  lowers = prefix(lowers, chunk_for_bytes(question_, lowers.first, kCapacity * sizeof(Gap) / 2));

  uint32_t found = 0;
  for (;; lowers = prefix(lowers, width(lowers) / 2)) {
    queue.zero(found_, sizeof found);
    queue.launch(find_gaps_, grid_for_lowers(queue, window, lowers), window.words, window.rows(),
                 narrow(lowers.first - window.base), narrow(lowers.last - window.base + 1),
                 narrow(window.range.last - window.base), narrow(std::min(question_.smallest_gap, kGapLimit)),
                 gaps_, kCapacity, found_);
    found = queue.download<uint32_t>(found_, 1).front();
    if (found <= kCapacity) break;
    require(found <= width(lowers), lowers, "has more gaps than numbers");
  }

  std::vector<Offsets> offsets = queue.download<Offsets>(gaps_, found);
  const Stopwatch sorting;
  std::sort(offsets.begin(), offsets.end());
  queue.usage().sort_seconds += sorting.seconds();
  std::vector<Gap> gaps;
  gaps.reserve(found);
  for (const Offsets& pair : offsets) gaps.push_back({window.base + pair[0], window.base + pair[1]});
  sink.emit({lowers, found, Payload::of(std::move(gaps))});
  return lowers.last;
}

}  // namespace gpuprimes
