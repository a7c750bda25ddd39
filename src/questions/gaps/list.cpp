// The gaps of at least some size or merit.
#include <cmath>
#include <numbers>

#include "gap_jumps/pseudoprimes.hpp"
#include "questions/gaps/gaps.hpp"
#include "questions/gaps/routes.hpp"
#include "questions/scans.hpp"

namespace gpuprimes {
namespace {

// A test of every number takes under a millisecond for so many.
constexpr uint64_t kFirstOpening = 4096;
// Each opening sets a device up anew, so they grow fast.
constexpr uint64_t kOpeningRatio = 32;

// Jumps can take long to their first result, above all if the pseudoprimes come first. A scan has its own
// openings.
bool is_worth_an_opening(Session& session, const Scan& opening, const Scan& stretch, uint64_t smallest) {
  const std::vector<Way> ways = ways_to_find_gaps(session, stretch, smallest);
  const Outlook outlook = outlook_for(session, cost_of_gaps(session, stretch, smallest));
  const double whole = least_seconds(ways, outlook.machine);
  if (whole == ways.front().seconds(outlook.machine)) return false;
  const bool needs_pseudoprimes =
      whole != ways[static_cast<size_t>(GapRoute::jumps)].seconds(outlook.machine);
  const double wait =
      outlook.start_seconds +
      (needs_pseudoprimes ? pseudoprime_seconds(outlook.machine, {stretch.range, stretch.selection.frame})
                          : 0);
  const Cost cost = cost_of_gaps(session, opening, smallest);
  const double seconds =
      std::min(cost(outlook.opening_machine), outlook.start_seconds + cost(outlook.machine));
  // Short ones cost about the same, so it is their number that counts.
  const double openings = 1 + std::floor(std::log(static_cast<double>(width(opening.range)) / kFirstOpening) /
                                         std::log(kOpeningRatio));
  return wait > kUnnoticedSeconds &&
         std::max(openings, 1.0) * seconds < opening_seconds(wait, outlook.start_seconds + whole);
}

// Low down, the cheapest route changes with the height.
uint64_t widest_stretch_from(const Integer& first) {
  return std::clamp(saturating_multiply(saturating_u64(first), kStretchGrowth), uint64_t{1} << 36U,
                    kLongestStretch);
}

// No gap that is wanted from this number on is smaller.
uint64_t smallest_from(const Integer& first, LeastGap least) {
  return std::max(least.size, saturating_cast(least.merit * std::numbers::ln2 * bits_of(first)));
}

/// Passes on the gaps that have a merit.
class MeritFilter final : public Consumer {
 public:
  MeritFilter(const Frame& frame, double merit, Consumer& gaps) : frame_(frame), merit_(merit), gaps_(gaps) {}

  bool accept(const Part& part) override {
    if (merit_ == 0) return gaps_.accept(part);
    const PartOf<Gap> all = typed_part<Gap>(part);
    require_ascending(all);
    std::vector<Gap> kept;
    std::ranges::copy_if(all.payload.items, std::back_inserter(kept), [&](Gap gap) {
      return static_cast<double>(gap.upper - gap.lower) >=
             merit_ * std::numbers::ln2 * frame_.bits(gap.lower);
    });
    const uint64_t count = kept.size();
    return gaps_.accept({part.range, count, PayloadOf<Gap>(std::move(kept)).as<std::byte>()});
  }
  [[nodiscard]] Words save() const override { return gaps_.save(); }
  void restore(std::span<const uint64_t> words) override { gaps_.restore(words); }
  [[nodiscard]] std::optional<Quota> quota() const override { return gaps_.quota(); }

 private:
  const Frame& frame_;
  double merit_;
  Consumer& gaps_;
};

uint64_t next_stretch_width(Session& session, const Matches& primes, const Integer& first, LeastGap least,
                            uint64_t wanted) {
  const Integer done = first - primes.range.first;
  const uint64_t smallest = smallest_from(first, least);
  // A merit asks for ever larger gaps, so a stretch must not reach far above its start.
  const bool rises = least.merit != 0 && primes.range.last > first * kStretchGrowth;
  if (done == 0 && wanted == kNoLimit && rises) {
    expect_work(session, cost_of_growing_stretches(session, primes.range, [&](const Scan& stretch) {
                  return smallest_from(numbers_of(stretch).first, least);
                }));
  }
  if (done == 0 && wanted == kNoLimit && !rises && is_best_scanned(session, primes.range, smallest))
    return kLongestScannedStretch;
  // Gap sizes fall off about exponentially.
  const double spacing = std::numbers::ln2 * bits_of(first + 8);
  const double expected =
      static_cast<double>(wanted) * spacing * std::exp(static_cast<double>(smallest) / spacing);
  const uint64_t usual = std::min(std::max(saturating_cast(4 * expected), grown_stretch(done)),
                                  rises ? grown_stretch(first) : widest_stretch_from(first));
  const uint64_t opening = std::max(saturating_multiply(saturating_u64(done), kOpeningRatio), kFirstOpening);
  if (done == 0 && wanted == kNoLimit)
    expect_work(session, cost_of_gaps(session, stretch_from(first, primes, usual), smallest));
  return opening < usual && is_worth_an_opening(session, stretch_from(first, primes, opening),
                                                stretch_from(first, primes, usual), smallest)
             ? opening
             : usual;
}

}  // namespace

// A composite that passed for a prime would hide a gap, so the answer relies on all that was searched.
uint64_t find_gaps(Run& run, const Matches& primes, LeastGap least, uint64_t limit,
                   const ReceiveGaps& receive) {
  const IntegerRange& range = primes.range;
  if (limit == kNoLimit) require_searchable(run.session(), primes);
  if (range.last - range.first < least.size) return 0;
  Integer latest = limit == 0 ? 0 : range.last;
  RowProgress progress{.next = range.first};
  run.repeat("stretches", progress, [&](RowProgress& state) {
    if (state.finished || state.found >= limit) return false;
    const uint64_t wanted = limit == kNoLimit ? limit : limit - low_half(state.found);
    const uint64_t span = run.decide(
        "width", [&] { return next_stretch_width(run.session(), primes, state.next, least, wanted); });
    require_state(span <= kLongestScannedStretch);
    const Scan scan = find_stretch(run, state.next, primes, span);
    const auto pass_on = [&](std::span<const Gap> gaps) {
      if (!gaps.empty()) run.rely_on_primes_to(latest = scan.selection.frame.integer(gaps.back().upper));
      receive(gaps, scan.selection.frame);
    };
    GapListConsumer consumer(pass_on, wanted);
    const ProgressTracker::Scope scope = enter_piece(run, numbers_of(scan), range, low_half(state.found));
    MeritFilter filter(scan.selection.frame, least.merit, consumer);
    ask_stretch(run, scan, smallest_from(state.next, least), filter);
    state.found += consumer.found();
    pass_stretch(state, scan, range);
    return true;
  });
  run.rely_on_primes_to(progress.found == limit ? latest : range.last);
  return low_half(progress.found);
}

}  // namespace gpuprimes
