#include "search/wheel/part_maker.hpp"

#include <array>
#include <numeric>

namespace gpuprimes::wheel {
namespace {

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

Sum192 sum_of_starts(const Block& block, const Found& found) {
  Sum192 sum;
  sum.add_product(block.starts.first, found.count);
  sum.add_product(block.modulus, low_half(found.sum_of_offsets));
  const u128 upper = block.modulus * high_half(found.sum_of_offsets);
  sum.add(upper << 64U);
  sum.high += high_half(upper);
  return sum;
}

}  // namespace

PartMaker::PartMaker(const Search& search, Range chunk)
    : search_(search), chunk_(chunk), first_interval_(search.interval_of(search.starts_of(chunk).first)) {
  if (search.lists) return;
  const u128 intervals =
      search.interval_of(search.constellation.last_of(search.starts_of(chunk))) - first_interval_ + 1;
  words_.resize(narrow(saturating_multiply(saturating_narrow(intervals), search.words_per_interval())));
}

void PartMaker::add_match(u128 start, size_t pattern) {
  if (search_.lists) return matches_.push_back({to_public(start), pattern});
  add_to_tally(start, 1, {start});
}

void PartMaker::add_block(const Block& block, size_t pattern, Found found) {
  if (block.detail != Detail::each)
    return add_to_tally(block.starts.first, found.count, sum_of_starts(block, found));
  if (search_.lists) {
    sort_offsets(found.offsets, block.starts.count);
    matches_.reserve(matches_.size() + found.offsets.size());
  }
  for (const u128 offset : found.offsets) add_match(block.start_at(offset), pattern);
}

void PartMaker::end_pattern() {
  std::ranges::inplace_merge(matches_, matches_.begin() + static_cast<std::ptrdiff_t>(merged_), {},
                             [](const Match& match) { return from_public(match.start); });
  merged_ = matches_.size();
}

void PartMaker::emit(const PartSink& sink) {
  if (search_.lists) return SinkOf<Match>(sink).emit({chunk_, matches_.size(), std::move(matches_)});
  SinkOf<uint64_t>(sink).emit({chunk_, found_, std::move(words_)});
}

void PartMaker::add_to_tally(u128 start, uint64_t count, Sum192 sum) {
  found_ += count;
  uint64_t* const interval =
      &words_[low_half(search_.interval_of(start) - first_interval_) * search_.words_per_interval()];
  interval[search_.classes == 1 ? 0 : rest_modulo(start, narrow(search_.classes))] += count;
  if (!search_.with_sums) return;
  uint64_t* const total = interval + search_.classes;
  sum.add(join_halves(total[0], total[1]));
  std::ranges::copy(std::array{low_half(sum.low), high_half(sum.low), sum.high + total[2]}, total);
}

}  // namespace gpuprimes::wheel
