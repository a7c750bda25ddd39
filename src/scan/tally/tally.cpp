#include "scan/tally/tally.hpp"

#include <numeric>

namespace gpuprimes {
namespace {

// From here on each cell is a part of its own, and the kernel never asks which cell a prime is in.
constexpr uint64_t kWideStep = uint64_t{1} << 28U;
// With a narrower step, the kernel needs a part's offsets to fit 32 bits.
constexpr uint64_t kWidestSteppedPart = uint64_t{1} << 31U;
constexpr uint64_t kMostPayloadWords = uint64_t{1} << 17U;

uint64_t widest_part(const Tally& tally) {
  if (tally.step == 0) return kMax64;
  if (tally.step >= kWideStep) return tally.step;
  return std::clamp(kMostPayloadWords / tally.words_per_cell() * tally.step, tally.step, kWidestSteppedPart);
}

// The first of these starts that lie in so many cells.
Range first_cells(const Tally& tally, Range starts, uint64_t cells) {
  if (tally.step == 0) return starts;
  const uint64_t end = saturating_multiply(saturating_add(tally.cell_of(starts.first), cells), tally.step);
  return {starts.first, std::min(starts.last, end - tally.scan.selection.reach())};
}

void emit_parts(const Tally& tally, Range starts, SinkOf<uint64_t> sink,
                const std::function<std::vector<uint64_t>(Range)>& add_up) {
  walk(starts, [&](Range rest) {
    const Range part = first_cells(tally, rest, widest_part(tally) / std::max<uint64_t>(tally.step, 1));
    std::vector<uint64_t> words = add_up(part);
    const TallyCells<uint64_t> cells(tally, words);
    uint64_t found = 0;
    for (uint64_t cell = 0, count = tally.cells_in(part); cell < count; ++cell) {
      found = std::accumulate(cells.counts(cell).begin(), cells.counts(cell).end(), found);
    }
    sink.emit({part, found, std::move(words)});
    return part.last;
  });
}

// Returns the sum.
u128 count_by_class(HostScan& matches, Range starts, std::span<uint64_t> counts) {
  u128 sum = 0;
  matches.for_each(starts, [&](uint64_t start) {
    ++counts[counts.size() == 1 ? 0 : start % counts.size()];
    sum += start;
  });
  return sum;
}

}  // namespace

Demands Tally::demands() const {
  return {.unordered_span = widest_part(*this),
          .only_counts = scan.selection.is_every_prime() && !with_sums && classes == 1};
}

uint64_t Tally::chunk_for_bytes(uint64_t /*position*/, uint64_t bytes) const {
  return step == 0 ? kMax64
                   : span_for_bytes(bytes, static_cast<double>(step), sizeof(Item) * words_per_cell());
}

uint64_t Tally::cell_of(uint64_t start) const {
  return step == 0 ? 0 : (std::max<uint64_t>(start + scan.selection.reach(), 1) - 1) / step;
}

void Tally::reduce_on_host(HostScan& matches, Range starts, SinkOf<Item> sink) const {
  emit_parts(*this, starts, sink, [&](Range part) {
    std::vector<uint64_t> words(cells_in(part) * words_per_cell());
    const TallyCells<uint64_t> cells(*this, words);
    uint64_t cell = 0;
    walk(part, [&](Range rest) {
      const Range in_cell = first_cells(*this, rest, 1);
      if (classes == 1 && !with_sums) {
        cells.counts(cell)[0] = matches.count(in_cell);
      } else {
        const u128 sum = count_by_class(matches, in_cell, cells.counts(cell));
        cells.set_sum(cell, with_sums ? sum : 0);
      }
      ++cell;
      return in_cell.last;
    });
    return words;
  });
}

void Tally::OnDevice::reduce(Range starts, SinkOf<Item> sink) {
  emit_parts(tally_, starts, sink, [&](Range part) { return add_up(part); });
}

std::vector<uint64_t> Tally::OnDevice::add_up(Range part) {
  opencl::Queue& queue = sieve_.queue();
  const uint64_t cells = tally_.cells_in(part);
  const uint64_t words = cells * tally_.words_per_cell();
  queue.zero(totals_, words);
  const bool one_total = cells == 1 && tally_.classes == 1;
  if (!one_total || !sieve_.try_total(part, tally_.with_sums ? TOTAL_COUNT_AND_SUM : TOTAL_COUNT, totals_)) {
    // This wraps below zero for an early cell, and the kernel's subtraction wraps back.
    const uint64_t cell_origin = tally_.cell_of(part.first) * tally_.step + 1 - tally_.scan.selection.reach();
    sieve_.for_each_window(part, [&](const Planes& planes) {
      ASSERT(tally_.classes <= MOST_CLASSES && planes.word_count() * 32 <= kMax32);
      ASSERT(cells == 1 || part.last - cell_origin <= kMax32);
      const kernels::tally call{.planes = planes.words,
                                .plane_table = sieve_.table().on_device,
                                .first_plane = planes.first_plane,
                                .plane_count = planes.plane_count,
                                .rows = planes.rows(),
                                .base = planes.base,
                                .wheel = planes.wheel,
                                .classes = tally_.classes,
                                .cell_origin = cell_origin,
                                .step = cells == 1 ? 0 : tally_.step,
                                .cells = cells,
                                .with_sums = tally_.with_sums,
                                .totals = totals_};
      queue.launch(queue.grid_for(planes.word_count() / ROW_WORDS), call);
    });
  }
  return queue.download(totals_, words);
}

}  // namespace gpuprimes
