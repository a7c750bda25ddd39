#include "search/wheel/chunks.hpp"

#include <cmath>
#include <numeric>

#include "core/parallel.hpp"
#include "math/wide_primality.hpp"
#include "os/clock.hpp"

namespace gpuprimes::wheel {
namespace {

// Fetching and sorting fewer matches than this into their intervals costs less than a block for each
// interval.
constexpr double kFewestWorthABlock = 5e4;
// A chunk is worth at least so many times the cost of an empty block.
constexpr double kLeastBlocks = 4;

bool needs_proofs(const Search& search, const Block& block) {
  return search.constellation.proves && block.largest_member() >= kFirstUnproven;
}

// The offsets are spread evenly below `count`, so their top bits nearly sort them.
void sort_offsets(std::vector<u128>& offsets, u128 count) {
  const int shift = std::max(bit_length(count) - bit_length(offsets.size() / 4), 0);
  std::vector<uint32_t> ends(low_half(count >> shift) + 2);
  for (const u128 offset : offsets) ++ends[low_half(offset >> shift) + 1];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<u128> sorted(offsets.size());
  for (const u128 offset : offsets) sorted[ends[low_half(offset >> shift)]++] = offset;
  for (size_t i = 0; i + 1 < ends.size(); ++i)
    std::sort(sorted.begin() + (i == 0 ? 0 : ends[i - 1]), sorted.begin() + ends[i]);
  offsets = std::move(sorted);
}

}  // namespace

Block first_block(const Search& search, const MatchOdds& odds, size_t pattern, Starts starts,
                  const Hardware& hardware) {
  const Constellation& constellation = search.constellation;
  Block block{odds.patterns()[pattern], constellation.modulus, starts,
              search.with_sums ? Detail::sum : Detail::count};
  // A prime strikes a member that equals it, so the depth stays below the least. Up to here it can be the
  // root.
  const double least = static_cast<double>(block.least_member());
  const double growth = least * least / 2 / static_cast<double>(block.largest_member(0));
  const double first = static_cast<double>(starts.first);
  block.starts.count =
      count_near(first * std::max(growth - 1, 3.0) / static_cast<double>(block.modulus), starts.count);

  const double share = block.odds.match_share(first);
  bool needs_each = search.lists || search.classes != 1 || needs_proofs(search, block);
  if (!needs_each &&
      search.interval_of(starts.first) != search.interval_of(constellation.last_of(block.starts))) {
    needs_each = share * static_cast<double>(search.every / block.modulus) <
                 kFewestWorthABlock * hardware.costs.block / 5e5;
    const u128 point = (search.interval_of(starts.first) + 1) * search.every;
    if (!needs_each)
      block.starts.count = constellation.count_below(block.starts, point - constellation.reach + 1);
  }
  if (needs_each) {
    block.detail = Detail::each;
    // A proof takes about a millisecond.
    const double most = needs_proofs(search, block) ? 1000 / static_cast<double>(constellation.members())
                                                    : 0.7 * static_cast<double>(hardware.most_matches);
    block.starts.count = count_near(most / share, block.starts.count);
  }
  return block;
}

class ChunkSearcher::Results {
 public:
  Results(const Search& search, Starts starts)
      : search_(search), first_interval_(search.interval_of(starts.first)) {
    if (search.lists) return;
    const u128 intervals = search.interval_of(search.constellation.last_of(starts)) - first_interval_ + 1;
    words_.resize(narrow(saturating_narrow(intervals * search.words_per_interval())));
  }

  /// One pattern's matches come in ascending order, if they are listed.
  void add(u128 start, size_t pattern) {
    if (search_.lists) return matches_.push_back({to_public(start), pattern});
    add_to_tally(start, 1, {start});
  }
  void end_pattern() {
    std::ranges::inplace_merge(matches_, matches_.begin() + static_cast<std::ptrdiff_t>(merged_), {},
                               [](const Match& match) { return from_public(match.start); });
    merged_ = matches_.size();
  }
  /// The matches are all in the interval and the class of `start`.
  void add_to_tally(u128 start, uint64_t count, Sum192 sum) {
    found_ += count;
    uint64_t* const interval =
        &words_[low_half(search_.interval_of(start) - first_interval_) * search_.words_per_interval()];
    interval[search_.classes == 1 ? 0 : rest_modulo(start, narrow(search_.classes))] += count;
    if (!search_.with_sums) return;
    uint64_t* const total = interval + search_.classes;
    sum.add(join_halves(total[0], total[1]));
    std::ranges::copy(std::array{low_half(sum.low), high_half(sum.low), sum.high + total[2]}, total);
  }

  void emit(Range chunk, const PartSink& sink) {
    if (search_.lists) return SinkOf<Match>(sink).emit({chunk, matches_.size(), std::move(matches_)});
    SinkOf<uint64_t>(sink).emit({chunk, found_, std::move(words_)});
  }

 private:
  const Search& search_;
  u128 first_interval_;
  uint64_t found_ = 0;
  std::vector<uint64_t> words_;
  std::vector<Match> matches_;
  size_t merged_ = 0;
};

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
      slowness_(slowness) {
  planner_.all_starts = static_cast<double>(search.starts_of(positions_).count) / static_cast<double>(lanes_);
}

ChunkSizes ChunkSearcher::chunk_sizes(uint64_t position) const {
  const Constellation& constellation = search_.constellation;
  const Hardware& hardware = planner_.hardware;
  const std::vector<PatternOdds>& patterns = odds_.patterns();
  const std::vector<PatternOdds>::const_iterator live =
      std::ranges::find(patterns, false, &PatternOdds::is_finite);
  Starts rest = search_.starts_of({position, std::max(position, positions_.last)});
  const u128 unsieved = constellation.count_below(rest, constellation.first_sieved_start());
  if (live == patterns.end() || unsieved == rest.count) return {kMax64};

  // The lanes share the rest evenly. A list starts with small chunks, since somebody may be waiting.
  u128 most =
      search_.starts_of(positions_).count / (hardware.unit_columns == 1 && lanes_ > 1 ? 4 * lanes_ : lanes_) +
      (u128{1} << search_.shift);
  if (search_.lists)
    most = std::min(most, std::max(opening_, 2 * (u128{position} << search_.shift)) / lanes_ + 1);
  rest = constellation.skip(rest, unsieved);
  Block block{*live, constellation.modulus, rest, search_.lists ? Detail::each : Detail::count};
  block.starts.count = std::max(std::min(most, rest.count), u128{1});
  const double least_seconds = 1e-9 * kLeastBlocks * hardware.costs.block;
  if (planner_.plan(block).seconds < least_seconds) {
    block.starts = rest;
    block.starts.count = most =
        std::max(planner_.best_count(block, least_seconds), std::min(most, rest.count));
  }
  u128 count = planner_.best_count(
      block,
      std::max(hardware.block_seconds / slowness_ / static_cast<double>(patterns.size()), least_seconds));

  if (!search_.lists) most = search_.starts.count;
  if (const Block fetched =
          first_block(search_, odds_, static_cast<size_t>(live - patterns.begin()), rest, hardware);
      fetched.detail == Detail::each) {
    const double matches = needs_proofs(search_, fetched)
                               ? 1000 / static_cast<double>(constellation.members())
                               : static_cast<double>(hardware.most_matches) / 4;
    most = count_near(matches / odds_.match_share(static_cast<double>(rest.first)), most);
  }
  if (search_.every != 0) {
    const double intervals = static_cast<double>(kMiB) / static_cast<double>(search_.words_per_interval());
    most = count_near(
        intervals * static_cast<double>(search_.every) / static_cast<double>(constellation.modulus), most);
  }
  count = std::min(count, most) + unsieved;
  // Rounding down keeps a block within its strips, and rounding up leaves no scrap at the end.
  const uint64_t smallest = count >= rest.count + unsieved
                                ? width({position, std::max(position, positions_.last)})
                                : saturating_narrow(count >> search_.shift);
  return {std::max<uint64_t>(smallest, 1),
          std::max({smallest, saturating_narrow(most >> search_.shift), uint64_t{1}})};
}

void ChunkSearcher::compute(Range chunk, const SearchBlock& search_block, const PartSink& sink) {
  const Constellation& constellation = search_.constellation;
  const Starts starts = search_.starts_of(chunk);
  const u128 unsieved = constellation.count_below(starts, constellation.first_sieved_start());
  Results results(search_, starts);
  for (size_t pattern = 0; pattern < constellation.patterns.size(); ++pattern) {
    u128 done = 0;
    for (; done < unsieved; ++done) {
      const u128 start = constellation.start_at(starts, done);
      if (constellation.is_match(constellation.patterns[pattern], start, sink.check_stop))
        results.add(start, pattern);
    }
    while (done < starts.count && !odds_.patterns()[pattern].is_finite()) {
      sink.check_stop();
      done += take_block(
          first_block(search_, odds_, pattern, constellation.skip(starts, done), planner_.hardware), pattern,
          search_block, results, sink.check_stop);
    }
    results.end_pattern();
  }
  results.emit(chunk, sink);
}

u128 ChunkSearcher::take_block(Block block, size_t pattern, const SearchBlock& search_block, Results& results,
                               const StopCheck& check_stop) {
  const Range where{saturating_narrow(block.starts.first),
                    saturating_narrow(block.start_at(block.starts.count - 1))};
  std::optional<Found> found;
  for (;; block.starts.count /= 2) {
    require_result(block.starts.count != 0, where, "has more matches than numbers");
    const Plan plan = planner_.plan(block);
    if (!std::isfinite(plan.seconds)) continue;
    const Stopwatch stopwatch;
    found = search_block(block, plan,
                         {block, plan, planner_.hardware.strip_rows,
                          primes_.through(std::max<uint64_t>(plan.depth, 1), threads_)},
                         check_stop);
    if (const double seconds = stopwatch.seconds(); seconds > planner_.hardware.block_seconds / 8)
      slowness_ = std::sqrt(slowness_ * std::min(seconds / plan.seconds, 64 * slowness_));
    if (found) break;
  }

  const u128 count = block.starts.count;
  require_result(found->count <= count &&
                     std::ranges::all_of(found->offsets, [&](u128 offset) { return offset < count; }),
                 where, "has a match outside it");
  if (block.detail != Detail::each) {
    Sum192 sum;
    sum.add_product(block.starts.first, found->count);
    Sum192 high_part;
    high_part.add_product(block.modulus, high_half(found->sum_of_offsets));
    sum.add_product(block.modulus, low_half(found->sum_of_offsets));
    sum.add(high_part.low << 64U);
    sum.high += high_half(high_part.low);
    results.add_to_tally(block.starts.first, found->count, sum);
    return count;
  }
  std::vector<u128>& offsets = found->offsets;
  if (search_.lists) sort_offsets(offsets, count);
  std::vector<uint8_t> refuted(needs_proofs(search_, block) ? offsets.size() : 0);
  parallel_for(refuted.size(), threads_, [&](uint64_t i) {
    refuted[i] =
        search_.constellation.is_match(block.pattern(), block.start_at(offsets[i]), check_stop) ? 0 : 1;
  });
  for (size_t i = 0; i < offsets.size(); ++i) {
    if (refuted.empty() || refuted[i] == 0) results.add(block.start_at(offsets[i]), pattern);
  }
  return count;
}

}  // namespace gpuprimes::wheel
