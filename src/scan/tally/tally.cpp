#include "scan/tally/tally.hpp"

#include <numeric>

#include "core/columns.hpp"
#include "math/arithmetic/division.hpp"
#include "scan/tally/word_counts.hpp"

namespace gpuprimes {
namespace {

// From here on an interval is worth counting by itself, with the best wheel for it.
constexpr uint64_t kLongStep = uint64_t{1} << 28U;
// From here on a device's largest wheel has few intervals in a row of its bitmap, so parts may be long enough
// for that wheel.
constexpr uint64_t kStepForLargeWheel = uint64_t{1} << 24U;
constexpr uint64_t kLongestSteppedPart = uint64_t{1} << 31U;
// Up to here it is quicker to ask each match for its interval than each interval for its matches.
constexpr uint64_t kShortStep = 800;
constexpr uint64_t kMostPayloadWords = uint64_t{1} << 18U;

bool has_long_parts(const Tally& tally) {
  return tally.step >= kStepForLargeWheel && ROW_WORDS * kWheel % tally.classes == 0;
}

uint64_t widest_part(const Tally& tally) {
  if (tally.step == 0) return kMax64;
  // The kernel needs a part's offsets to fit 63 bits.
  const uint64_t longest = has_long_parts(tally)    ? kMax64 / 4
                           : tally.step < kLongStep ? kLongestSteppedPart
                                                    : 0;
  return std::max(
      std::min(saturating_multiply(kMostPayloadWords / tally.words_per_interval(), tally.step), longest),
      tally.step);
}

// The first of these starts that lie in so many intervals.
Range first_intervals(const Tally& tally, Range starts, uint64_t intervals) {
  if (tally.step == 0) return starts;
  const uint64_t end =
      saturating_multiply(saturating_add(tally.interval_of(starts.first), intervals), tally.step);
  return {starts.first, std::min(starts.last, end - tally.scan.selection.reach())};
}

// `add_up` gives a part's words, which nobody else reads yet.
void emit_parts(const Tally& tally, Range starts, SinkOf<uint64_t> sink,
                const std::function<PayloadOf<uint64_t>(Range)>& add_up) {
  walk(starts, [&](Range rest) {
    const Range part = first_intervals(tally, rest, widest_part(tally) / std::max<uint64_t>(tally.step, 1));
    PayloadOf<uint64_t> payload = add_up(part);
    const std::span<uint64_t> words(const_cast<uint64_t*>(payload.items.data()), payload.items.size());
    const TallyIntervals<uint64_t> intervals(tally, words);
    const uint64_t count = tally.intervals_in(part);
    // Doing this here lets the consumer share a part's rows among threads.
    accumulate_columns(words, tally.words_per_interval(), tally.classes);
    u128 sum = 0;
    for (uint64_t interval = 0; tally.with_sums && interval < count; ++interval)
      intervals.set_sum(interval, sum += intervals.sum(interval));
    const std::span<const uint64_t> in_all = intervals.counts(count - 1);
    const uint64_t found = std::accumulate(in_all.begin(), in_all.end(), uint64_t{0});
    sink.emit({part, found, std::move(payload)});
    return part.last;
  });
}

// A block spans so little that the sum above its first start fits 64 bits, which vectors can add.
u128 sum_of(std::span<const uint64_t> block) {
  ASSERT(block.back() - block.front() <= kMax32);
  uint64_t above_first = 0;
  for (const uint64_t start : block) above_first += start - block.front();
  return u128{block.front()} * block.size() + above_first;
}

void count_by_class(std::span<const uint64_t> block, std::span<uint64_t> counts) {
  if (counts.size() == 1) {
    counts.front() += block.size();
    return;
  }
  const Modulus modulus(counts.size());
  for (const uint64_t start : block) ++counts[modulus.residue_of(start)];
}

void add_each_match(const Tally& tally, HostScan& matches, Range part,
                    const TallyIntervals<uint64_t>& intervals) {
  // This wraps below zero for an early interval, and the subtraction wraps back.
  const uint64_t origin = tally.interval_of(part.first) * tally.step + 1 - tally.scan.selection.reach();
  matches.for_each_block(part, [&](std::span<const uint64_t> block) {
    const Modulus step(tally.step);
    const Modulus classes(tally.classes);
    const bool has_classes = tally.classes != 1;
    const bool with_sums = tally.with_sums;
    const TallyIntervals<uint64_t> totals = intervals;
    for (const uint64_t start : block) {
      const uint64_t interval = step.quotient_of(start - origin);
      ++totals.counts(interval)[has_classes ? classes.residue_of(start) : 0];
      if (with_sums) totals.set_sum(interval, totals.sum(interval) + start);
    }
  });
}

void add_by_words(const Tally& tally, HostScan& primes, Range part,
                  const TallyIntervals<uint64_t>& intervals) {
  const auto counts_at = [&](uint64_t start) {
    return intervals.counts(tally.interval_of(start) - tally.interval_of(part.first));
  };
  // A bitmap has no bits for the primes below 7.
  if (part.first < 7) {
    primes.for_each_block({part.first, std::min<uint64_t>(part.last, 6)},
                          [&](std::span<const uint64_t> block) {
                            for (const uint64_t prime : block) ++counts_at(prime)[prime % tally.classes];
                          });
  }
  if (part.last < 7) return;
  primes.for_each_bitmap({std::max<uint64_t>(part.first, 7), part.last},
                         [&](const PrimeBitmap& bitmap, Range piece) {
                           add_word_counts(bitmap, piece, width(first_intervals(tally, piece, 1)), tally.step,
                                           tally.classes, counts_at(piece.first).data());
                         });
}

}  // namespace

Demands Tally::demands() const {
  const bool has_short_parts = step != 0 && step < kLongStep && !has_long_parts(*this);
  return {.unordered_span = widest_part(*this),
          .only_counts = scan.selection.is_every_prime() && !with_sums && classes == 1,
          .wants_one_count = !with_sums && classes == 1 && (step == 0 || step >= kLongStep),
          .streams = step != 0 && step < kLongStep,
          .row_spacing = static_cast<double>(step) / static_cast<double>(classes),
          .is_table = true,
          // Each short part ends in a wait for its totals, which the lane then adds up.
          .useful_queues = has_short_parts && width(scan.range) > 8 * kLongestSteppedPart ? 4U : 1U};
}

uint64_t Tally::chunk_for_bytes(uint64_t /*position*/, uint64_t bytes) const {
  return step == 0 ? kMax64
                   : span_for_bytes(bytes, static_cast<double>(step), sizeof(Item) * words_per_interval());
}

uint64_t Tally::interval_of(uint64_t start) const {
  return step == 0 ? 0 : (std::max<uint64_t>(start + scan.selection.reach(), 1) - 1) / step;
}

void Tally::reduce_on_host(HostScan& matches, Range starts, SinkOf<Item> sink) const {
  emit_parts(*this, starts, sink, [&](Range part) {
    std::vector<uint64_t> words(intervals_in(part) * words_per_interval());
    const TallyIntervals<uint64_t> intervals(*this, words);
    if (scan.selection.is_every_prime() && !with_sums && !demands().wants_one_count &&
        counts_by_words(classes)) {
      add_by_words(*this, matches, part, intervals);
      return words;
    }
    if (step != 0 && step <= kShortStep) {
      add_each_match(*this, matches, part, intervals);
      return words;
    }
    uint64_t interval = 0;
    walk(part, [&](Range rest) {
      const Range in_interval = first_intervals(*this, rest, 1);
      if (classes == 1 && !with_sums) {
        intervals.counts(interval)[0] = matches.count(in_interval, step == 0 || step >= kLongStep);
      } else {
        u128 sum = 0;
        matches.for_each_block(in_interval, [&](std::span<const uint64_t> block) {
          count_by_class(block, intervals.counts(interval));
          if (with_sums) sum += sum_of(block);
        });
        if (with_sums) intervals.set_sum(interval, sum);
      }
      ++interval;
      return in_interval.last;
    });
    return words;
  });
}

void Tally::OnDevice::reduce(Range starts, SinkOf<Item> sink) {
  emit_parts(tally_, starts, sink, [&](Range part) { return add_up(part); });
}

void Tally::OnDevice::add_planes(const Planes& planes, Range part) {
  ASSERT(tally_.classes <= MOST_CLASSES && planes.word_count() * 32 <= kMax32);
  opencl::Queue& queue = sieve_.queue();
  const uint64_t intervals = tally_.intervals_in(part);
  const bool column_is_one_class = ROW_WORDS * planes.wheel % tally_.classes == 0;
  const uint64_t period = tally_.classes / std::gcd(tally_.classes, ROW_BITS * planes.wheel);
  // A work-item then looks at 32 classes, which pays if its words hold more matches than that.
  if (intervals == 1 && !column_is_one_class && 4 * period <= planes.rows()) {
    const uint64_t runs = planes.plane_count * divide_up(planes.rows(), RUN_PERIODS * period);
    const uint64_t words_each = std::min(planes.rows() / period, RUN_PERIODS);
    queue.launch(opencl::for_items(runs * period * ROW_WORDS, static_cast<double>(200 + 6 * words_each)),
                 kernels::tally_by_period{.planes = planes.words,
                                          .plane_table = sieve_.table().on_device,
                                          .first_plane = planes.first_plane,
                                          .rows = planes.rows(),
                                          .base = planes.base,
                                          .wheel = planes.wheel,
                                          .classes = tally_.classes,
                                          .period = period,
                                          .with_sums = tally_.with_sums,
                                          .totals = totals_});
    return;
  }
  // This wraps below zero for an early interval, and the kernel's subtraction wraps back.
  const uint64_t interval_origin =
      tally_.interval_of(part.first) * tally_.step + 1 - tally_.scan.selection.reach();
  ASSERT(intervals == 1 || part.last - interval_origin <= kMax64 / 2);
  const bool by_words = column_is_one_class && (intervals == 1 || tally_.step > 8 * ROW_BITS * planes.wheel);
  const uint64_t block_words = std::min<uint64_t>(planes.rows(), BLOCK_ROWS) * ROW_WORDS;
  queue.launch(opencl::for_groups(planes.plane_count * divide_up(planes.rows(), BLOCK_ROWS),
                                  static_cast<double>(block_words) * (by_words ? 4 : 80)),
               kernels::tally{.planes = planes.words,
                              .plane_table = sieve_.table().on_device,
                              .first_plane = planes.first_plane,
                              .rows = planes.rows(),
                              .base = planes.base,
                              .wheel = planes.wheel,
                              .classes = tally_.classes,
                              .interval_origin = interval_origin,
                              .step = intervals == 1 ? 0 : tally_.step,
                              .step_reciprocal = kMax64 / std::max<uint64_t>(tally_.step, 1),
                              .intervals = intervals,
                              .with_sums = tally_.with_sums,
                              .totals = totals_});
}

PayloadOf<uint64_t> Tally::OnDevice::add_up(Range part) {
  opencl::Queue& queue = sieve_.queue();
  const uint64_t intervals = tally_.intervals_in(part);
  // An interval that fills the device by itself may be added up without storing its matches.
  if (intervals > 1 && tally_.step / 4 > sieve_.window_span(part.first)) {
    std::vector<uint64_t> all;
    walk(part, [&](Range rest) {
      const Range in_interval = first_intervals(tally_, rest, 1);
      std::ranges::copy(add_up(in_interval).items, std::back_inserter(all));
      return in_interval.last;
    });
    return all;
  }
  const uint64_t words = intervals * tally_.words_per_interval();
  queue.zero(totals_, words);
  const bool one_total = intervals == 1 && tally_.classes == 1;
  if (!one_total || !sieve_.try_total(part, tally_.with_sums ? TOTAL_COUNT_AND_SUM : TOTAL_COUNT, totals_)) {
    sieve_.for_each_window(part, [&](const Planes& planes) { add_planes(planes, part); });
  }
  // Fresh memory would cost more than the transfer.
  if (words >= kMostPayloadWords / 4) return queue.read_pinned(totals_, words, words);
  return queue.download(totals_, words);
}

}  // namespace gpuprimes
