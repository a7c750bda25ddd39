#include "wheel/chunks.hpp"

#include <cmath>
#include <numbers>

#include "core/parallel.hpp"
#include "math/primality/wide_primality.hpp"
#include "os/clock.hpp"
#include "rates/test_costs.hpp"
#include "wheel/part_maker.hpp"

namespace gpuprimes::wheel {
namespace {

// A chunk is worth at least so many times the cost of an empty block, and the wait for its last big tests.
constexpr double kLeastBlocks = 4;
constexpr double kLeastWaits = 2.5;
// This many proofs take about a second.
constexpr double kMostProofs = 1000;
// What a block may leave to the host, which looks between the members of consecutive primes.
constexpr double kConfirmingNanoseconds = 1e9;
// An interval with more matches makes a long enough block by itself. A device counts them in 32 bits.
constexpr double kMostInCountedInterval = 0x1p28;
// The host sorts fewer than this in less time than a device's launches take.
constexpr double kFewestKept = 4096;

bool needs_proofs(const Search& search, const Block& block) {
  return search.constellation.proves && block.largest_member() >= kFirstUnproven;
}

bool needs_confirming(const Search& search, const Block& block) {
  return search.constellation.consecutive || needs_proofs(search, block);
}

// Whether no match is big or has to be confirmed, so that none needs handling by itself.
bool has_plain_matches(const Search& search) {
  return !search.constellation.consecutive && !search.constellation.proves &&
         !is_big(search.largest_member());
}

// The most matches to plan for in a block that fetches each one. It leaves room for more than expected.
double most_fetched(const Search& search, const Block& block, const Hardware& hardware) {
  if (needs_proofs(search, block)) return kMostProofs / static_cast<double>(block.pattern().size());
  const double fitting =
      static_cast<double>(sorts_on_device(search, hardware) ? hardware.most_kept : hardware.most_matches) / 2;
  if (!search.constellation.consecutive) return fitting;
  // One in ten of the numbers between the members takes a test, until a prime turns up.
  const double bits = bits_of(block.largest_member());
  const TestCosts costs({}, bits);
  const double tests =
      std::min(static_cast<double>(search.constellation.reach), bits * std::numbers::ln2) / 10;
  return std::clamp(kConfirmingNanoseconds / ((tests + 1) * costs.for_few(1) + costs.confirmation), 1.0,
                    fitting);
}

BlockIntervals intervals_of(const Search& search, const Starts& starts) {
  BlockIntervals intervals{.every = BlockIntervals::kLongestSpan,
                           .count = 1,
                           .classes = search.classes,
                           .first_class = rest_modulo(starts.first, checked_u32(search.classes))};
  if (search.every == 0) return intervals;
  intervals.phase = (search.before_end(starts.first) % search.every).to_word();
  intervals.every = search.every.to_word();
  intervals.count =
      (search.interval_of(search.constellation.last_of(starts)) - search.interval_of(starts.first) + 1)
          .to_word();
  return intervals;
}

double least_seconds(const Search& search, const Hardware& hardware) {
  const double waiting = TestCosts(hardware.machine, bits_of(search.largest_member())).waiting_in_search();
  return hardware.machine.serial_seconds(rates::kBlock, kLeastBlocks) + kNano * kLeastWaits * waiting;
}

}  // namespace

bool sorts_on_device(const Search& search, const Hardware& hardware) {
  return search.lists && hardware.most_kept != 0 && has_plain_matches(search);
}

bool counts_by_interval(const Search& search) {
  return (search.every != 0 || search.classes != 1) && search.every < BlockIntervals::kLongestSpan &&
         search.constellation.modulus <= kMax32 / 2 && !search.with_sums && has_plain_matches(search);
}

Block first_block(const Search& search, const PatternOdds& odds, const Starts& starts,
                  const Hardware& hardware) {
  const Constellation& constellation = search.constellation;
  Block block{odds, constellation.modulus, starts, search.with_sums ? Detail::sum : Detail::count};
  // A prime would strike a member that equals it, so the depth must stay below the least member. The block
  // ends before the root of its largest member passes that.
  if (const Integer least = block.least_member(); least.fits_word()) {
    const double growth = to_real(least) / 2 * real_ratio(least, block.largest_member(0));
    block.starts.count =
        count_near(real_ratio(starts.first, block.modulus) * std::max(growth - 1, 3.0), starts.count);
  }

  const double share = odds.match_share(bits_of(starts.first));
  const bool crosses =
      search.interval_of(starts.first) != search.interval_of(constellation.last_of(block.starts));
  const double in_interval = share * to_real(search.every / block.modulus);
  // A match of n = 0 ends where one of n = 1 does, which no phase can say.
  if (counts_by_interval(search) && starts.first != 0 &&
      (search.classes != 1 || (crosses && in_interval < kMostInCountedInterval))) {
    const u128 most = BlockIntervals::kLongestSpan / block.modulus.word(0);
    const Starts counted{starts.first, std::min(block.starts.count, most)};
    const BlockIntervals intervals = intervals_of(search, counted);
    // Matches are better fetched if they are fewer than the counts, or so rare that a block can then be
    // longer.
    if (share * static_cast<double>(counted.count) > static_cast<double>(intervals.cells()) &&
        share * static_cast<double>(most) > static_cast<double>(hardware.most_matches))
      return {odds, block.modulus, counted, Detail::by_interval, intervals};
  }
  bool needs_each = search.lists || search.classes != 1 || needs_confirming(search, block);
  if (!needs_each && crosses) {
    needs_each = in_interval * rates::kTalliedMatch.host < hardware.machine[rates::kBlock];
    const Integer point = (search.interval_of(starts.first) + 1) * search.every;
    if (!needs_each)
      block.starts.count = constellation.count_below(block.starts, point - constellation.reach + 1);
  }
  if (needs_each) {
    block.detail = Detail::each;
    block.starts.count = count_near(most_fetched(search, block, hardware) / share, block.starts.count);
  }
  return block;
}

double search_seconds(const Search& search, const MatchOdds& odds, const Starts& starts,
                      const Hardware& hardware, uint64_t lanes) {
  const Machine& machine = hardware.machine;
  const double each_match = machine[!search.lists                       ? rates::kTalliedMatch
                                    : sorts_on_device(search, hardware) ? rates::kKeptMatch
                                                                        : rates::kListedMatch];
  const Constellation& constellation = search.constellation;
  const u128 unsieved = constellation.count_below(starts, constellation.first_sieved_start());
  if (unsieved == starts.count) return 0;
  const Planner planner{hardware, false, static_cast<double>(starts.count)};
  // The cost of the upper half of the starts is taken as typical of them all.
  const Starts upper = constellation.skip(starts, std::max(unsieved, starts.count / 2));
  const double block_seconds = std::max(hardware.block_seconds(), least_seconds(search, hardware));
  double seconds = 0;
  for (const PatternOdds& pattern : odds.patterns()) {
    if (pattern.is_finite()) continue;
    Block block = first_block(search, pattern, upper, hardware);
    block.starts.count = std::min(block.starts.count, starts.count / lanes + 1);
    block.starts.count = planner.best_count(block, block_seconds);
    seconds += planner.plan(block).seconds * static_cast<double>(starts.count) /
               static_cast<double>(block.starts.count);
    if (block.detail == Detail::each || block.intervals.classes != 1)
      seconds += kNano * (block.detail == Detail::each ? each_match : machine[rates::kClassedMatch]) *
                 pattern.match_share(bits_of(upper.first)) * static_cast<double>(starts.count);
  }
  return seconds;
}

ChunkSearcher::ChunkSearcher(const Search& search, const MatchOdds& odds, StrikingPrimes& primes,
                             const Hardware& hardware, const WorkerSettings& settings, double slowness)
    : search_(search),
      odds_(odds),
      primes_(primes),
      planner_{hardware, settings.witness},
      positions_(settings.positions.value_or(search.positions())),
      lanes_(settings.lanes),
      threads_(settings.threads),
      opening_(search.opening(odds)),
      least_seconds_(least_seconds(search, hardware)),
      slowness_(slowness) {
  planner_.all_starts = static_cast<double>(search.starts_of(positions_).count) / static_cast<double>(lanes_);
}

ChunkSizes ChunkSearcher::chunk_sizes(uint64_t position) const {
  const Constellation& constellation = search_.constellation;
  const Range positions{position, std::max(position, positions_.last)};
  const Starts rest = search_.starts_of(positions);
  const u128 unsieved = constellation.count_below(rest, constellation.first_sieved_start());
  if (const u128 most = most_for_intervals(rest); most < unsieved) {
    const uint64_t size = std::max<uint64_t>(low_half(most >> search_.shift), 1);
    return {size, size};
  }
  if (unsieved == rest.count) return {width(positions)};
  const std::vector<PatternOdds>::const_iterator live =
      std::ranges::find(odds_.patterns(), false, &PatternOdds::is_finite);
  ASSERT(live != odds_.patterns().end());
  const Block block{*live, constellation.modulus, constellation.skip(rest, unsieved),
                    search_.lists ? Detail::each : Detail::count};

  const u128 share = fair_share(block, position);
  const u128 most = std::min(most_for_one_part(block), search_.lists ? share : kMax128);
  Block best = block;
  best.starts.count = std::min(share, most);
  const double seconds =
      planner_.hardware.block_seconds() / slowness_ / static_cast<double>(odds_.patterns().size());
  const u128 count = planner_.best_count(best, std::max(seconds, least_seconds_));
  if (count == block.starts.count) return {width(positions)};
  // Rounding down keeps a block within its strips.
  const uint64_t smallest = std::max<uint64_t>(saturating_u64((count + unsieved) >> search_.shift), 1);
  return {smallest, std::max(smallest, saturating_u64(most >> search_.shift))};
}

// The host's threads take several turns, so that they end together. A list starts with small chunks, since
// somebody may be waiting.
u128 ChunkSearcher::fair_share(const Block& rest, uint64_t position) const {
  const uint64_t turns = planner_.hardware.unit_columns == 1 && lanes_ > 1 ? 4 : 1;
  u128 share = search_.starts_of(positions_).count / turns;
  if (search_.lists) share = std::min(share, std::max(opening_, 2 * (u128{position} << search_.shift)));
  Block block = rest;
  block.starts.count = std::min(share / lanes_ + (u128{1} << search_.shift), rest.starts.count);
  if (planner_.plan(block).seconds >= least_seconds_) return block.starts.count;
  return std::max(block.starts.count, planner_.best_count(rest, least_seconds_));
}

u128 ChunkSearcher::most_for_intervals(const Starts& rest) const {
  if (search_.every == 0) return rest.count;
  const double intervals = static_cast<double>(kMiB) / static_cast<double>(search_.words_per_interval());
  return count_near(intervals * real_ratio(search_.every, search_.constellation.modulus), rest.count);
}

u128 ChunkSearcher::most_for_one_part(const Block& rest) const {
  const u128 most = most_for_intervals(rest.starts);
  const Block block = first_block(search_, rest.odds, rest.starts, planner_.hardware);
  if (block.detail != Detail::each) return most;
  const double matches = most_fetched(search_, block, planner_.hardware) / 2;
  return count_near(matches / odds_.share_with_prime_members(bits_of(rest.starts.first)), most);
}

void ChunkSearcher::compute(Range chunk, const SearchBlock& search_block, const PartSink& sink,
                            KeptMatches* kept) {
  if (kept == nullptr) return fetch_and_emit(chunk, search_block, sink);
  const Constellation& constellation = search_.constellation;
  walk(chunk, [&](Range rest) {
    const u128 unsieved =
        constellation.count_below(search_.starts_of(rest), constellation.first_sieved_start());
    if (unsieved != 0) rest = prefix(rest, low_half((unsieved - 1) >> search_.shift) + 1);
    if (unsieved != 0 || !keep_and_emit(rest, search_block, *kept, sink))
      fetch_and_emit(rest, search_block, sink);
    return rest.last;
  });
}

bool ChunkSearcher::keep_and_emit(Range chunk, const SearchBlock& search_block, KeptMatches& kept,
                                  const PartSink& sink) {
  const Constellation& constellation = search_.constellation;
  const Starts starts = search_.starts_of(chunk);
  const double most_likely = odds_.match_share(bits_of(starts.first)) * static_cast<double>(starts.count);
  if (most_likely < kFewestKept || width(chunk) > search_.widest_listed_part()) return false;
  kept.begin(saturating_cast(1.25 * most_likely));
  for (size_t pattern = 0; pattern < constellation.patterns.size(); ++pattern) {
    const PatternOdds& odds = odds_.patterns()[pattern];
    for (u128 done = 0; done < starts.count && !odds.is_finite();) {
      Block block = first_block(search_, odds, constellation.skip(starts, done), planner_.hardware);
      block.detail = Detail::kept;
      const uint64_t count = search_or_shrink(block, chunk, search_block, sink.check_stop).count;
      if (!kept.add(block, count, low_half(done) << search_.pattern_bits() | pattern, search_.pattern_bits()))
        return false;
      done += block.starts.count;
    }
  }
  kept.emit(search_, chunk, sink);
  return true;
}

void ChunkSearcher::fetch_and_emit(Range chunk, const SearchBlock& search_block, const PartSink& sink) {
  const Constellation& constellation = search_.constellation;
  const Starts starts = search_.starts_of(chunk);
  const u128 unsieved = constellation.count_below(starts, constellation.first_sieved_start());
  PartMaker part(search_, chunk);
  for (size_t pattern = 0; pattern < constellation.patterns.size(); ++pattern) {
    const PatternOdds& odds = odds_.patterns()[pattern];
    u128 done = 0;
    for (; done < unsieved; ++done) {
      if (constellation.is_match(odds.pattern(), constellation.start_at(starts, done), sink.check_stop))
        part.add_match(done, pattern);
    }
    while (done < starts.count && !odds.is_finite()) {
      sink.check_stop();
      Block block = first_block(search_, odds, constellation.skip(starts, done), planner_.hardware);
      Found found = search_or_shrink(block, chunk, search_block, sink.check_stop);
      if (needs_confirming(search_, block)) keep_confirmed(block, found.offsets, sink.check_stop);
      part.add_block(done, block.detail, pattern, std::move(found));
      done += block.starts.count;
    }
  }
  part.emit(sink);
}

Found ChunkSearcher::search_or_shrink(Block& block, Range chunk, const SearchBlock& search_block,
                                      const StopCheck& check_stop) {
  for (u128& count = block.starts.count;; count /= 2) {
    require_result(count != 0, chunk, "has more matches than numbers");
    const Plan plan = planner_.plan(block);
    if (!std::isfinite(plan.seconds)) continue;
    const Stopwatch stopwatch;
    const Layout layout(block, plan, planner_.hardware.strip_rows, primes_.through(plan.depth, threads_));
    std::optional<Found> found = search_block(block, plan, layout, check_stop);
    // One pause of the machine must not shrink the blocks much.
    if (const double seconds = stopwatch.seconds(); seconds > planner_.hardware.block_seconds() / 8)
      slowness_ = std::sqrt(slowness_ * std::min(seconds / plan.seconds, 64 * slowness_));
    if (!found) continue;
    require_result(found->count <= count &&
                       std::ranges::all_of(found->offsets, [&](u128 offset) { return offset < count; }),
                   chunk, "has a match outside it");
    return std::move(*found);
  }
}

void ChunkSearcher::keep_confirmed(const Block& block, std::vector<u128>& offsets,
                                   const StopCheck& check_stop) const {
  constexpr u128 kRefuted = kMax128;
  const uint64_t each = divide_up(offsets.size() + 1, 64 * threads_);
  parallel_for(divide_up(offsets.size(), each), threads_, [&](uint64_t job) {
    const std::span<u128> rest = std::span(offsets).subspan(job * each);
    for (u128& offset : rest.first(std::min<uint64_t>(each, rest.size()))) {
      if (!search_.constellation.is_confirmed(block.pattern(), block.start_at(offset), check_stop))
        offset = kRefuted;
    }
  });
  std::erase(offsets, kRefuted);
}

}  // namespace gpuprimes::wheel
