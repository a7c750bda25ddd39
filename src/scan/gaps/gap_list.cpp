#include "scan/gaps/gap_list.hpp"

#include <cmath>
#include <utility>

#include "core/instruction_sets.hpp"

namespace gpuprimes {
namespace {

// A bit for each of the first 64 gaps among these primes.
uint64_t first_gaps_of_at_least(std::span<const uint64_t> primes, uint64_t size) {
  return with_best_instructions([=] {
    const auto among = [=](size_t count) {
      uint64_t wanted = 0;
      for (uint64_t i = 0; i < count; ++i) wanted |= uint64_t{primes[i + 1] - primes[i] >= size} << i;
      return wanted;
    };
    return primes.size() > 64 ? among(64) : among(primes.size() - 1);
  });
}

}  // namespace

double GapList::spacing_at(uint64_t position) const {
  // Gap sizes fall off about exponentially.
  const double spacing = scan.selection.frame.spacing(position);
  return spacing * std::exp(static_cast<double>(smallest) / spacing);
}

uint64_t GapList::chunk_for_bytes(uint64_t position, uint64_t bytes) const {
  return span_for_bytes(bytes, spacing_at(position), sizeof(Gap));
}

void GapList::reduce_on_host(HostScan& primes, Range starts, SinkOf<Item> sink) const {
  constexpr size_t kGapsPerPart = PartRooms::kUsualBytes / sizeof(Gap);
  std::shared_ptr<Gap[]> room = primes.rooms.borrow<Gap>(kGapsPerPart);
  size_t count = 0;
  uint64_t unemitted = starts.first;
  const auto emit_through = [&](uint64_t last) {
    const std::span<const Gap> gaps(room.get(), std::exchange(count, 0));
    // Parts with few gaps may pile up, so they keep no room.
    const bool is_full = 2 * gaps.size() > kGapsPerPart;
    sink.emit({{std::exchange(unemitted, last + 1), last},
               gaps.size(),
               is_full ? PayloadOf<Gap>(std::exchange(room, primes.rooms.borrow<Gap>(kGapsPerPart)), gaps)
                       : std::vector(gaps.begin(), gaps.end())});
  };
  const auto add_wanted = [&](std::span<const uint64_t> run) {
    // A branch for each gap would often be mispredicted.
    for (; run.size() > 1; run = run.subspan(std::min<size_t>(run.size(), 64))) {
      if (count + 64 > kGapsPerPart) emit_through(run.front() - 1);
      Gap* out = room.get() + count;
      for (uint64_t wanted = first_gaps_of_at_least(run, smallest); wanted != 0; wanted &= wanted - 1) {
        const uint64_t* const lower = &run[static_cast<size_t>(std::countr_zero(wanted))];
        *out++ = {lower[0], lower[1]};
      }
      count = static_cast<size_t>(out - room.get());
    }
  };
  for_each_run(scan, primes, starts, add_wanted, [&](Gap gap) {
    add_wanted(std::array{gap.lower, gap.upper});
  });
  emit_through(starts.last);
}

void GapList::OnDevice::reduce(Range starts, SinkOf<Item> sink) {
  for_each_gap_window(list_.scan, sieve_, starts,
                      [&](const Planes& window, Range lowers) { emit_window(window, lowers, sink); });
}

std::vector<uint32_t> GapList::OnDevice::count_by_tile(const Planes& window, Range lowers) {
  opencl::Queue& queue = sieve_.queue();
  const opencl::Work work = work_for_lowers(window, lowers);
  queue.reserve(strip_counts_, work.units * OWNED_STRIPS);
  queue.reserve(tile_counts_, work.units + 1);
  queue.launch(work, kernels::count_wanted_gaps{.planes = window.words,
                                                .rows = window.rows(),
                                                .end_offset = lowers.last - window.base + 1,
                                                .smallest = std::min(list_.smallest, LONG_GAP),
                                                .strip_counts = strip_counts_,
                                                .tile_counts = tile_counts_});
  std::vector<uint32_t> starts{0};
  has_long_gap_.clear();
  for (const uint32_t marked : queue.download(tile_counts_, work.units)) {
    const uint32_t count = marked % HAS_LONG_GAP;
    // These counts size buffers, so an absurd one must stop here.
    require_result(count <= OWNED_ROWS * ROW_BITS * 8, lowers, "has more gaps than numbers");
    starts.push_back(starts.back() + count);
    has_long_gap_.push_back(marked != count);
  }
  if (starts.back() != 0) queue.upload(tile_counts_, starts);
  return starts;
}

void GapList::OnDevice::emit_window(const Planes& window, Range lowers, SinkOf<Item> sink) {
  constexpr uint64_t kTileSpan = OWNED_ROWS * ROW_SPAN;
  opencl::Queue& queue = sieve_.queue();
  ASSERT(lowers.first - window.base < ROW_SPAN);
  const std::vector<uint32_t> starts = count_by_tile(window, lowers);
  const uint64_t part_gaps =
      std::min(list_.demands().device_part_bytes, queue.memory_budget() / 16) / sizeof(Gap);
  walk({0, starts.size() - 2}, [&](Range rest) {
    const uint64_t first = starts[rest.first];
    const Range tiles{rest.first,
                      first_where(rest, [&](uint64_t tile) { return starts[tile + 2] - first > part_gaps; })};
    const uint64_t count = starts[tiles.last + 1] - first;
    PayloadOf<Gap> gaps;
    if (count != 0) {
      const uint64_t capacity = std::max(count, part_gaps);
      queue.reserve_amply(gaps_, 2 * count, 2 * capacity);
      queue.launch(for_tiles(width(tiles), 2e5),
                   kernels::write_gaps{.planes = window.words,
                                       .rows = window.rows(),
                                       .end_offset = lowers.last - window.base + 1,
                                       .smallest = std::min(list_.smallest, LONG_GAP),
                                       .strip_counts = strip_counts_,
                                       .starts = tile_counts_,
                                       .first_tile = tiles.first,
                                       .base = window.base,
                                       .gaps = gaps_});
      gaps = queue.read_listed(gaps_, 2 * count, 2 * capacity).as<Gap>();
    }
    for (uint64_t tile = tiles.first; tile <= tiles.last; ++tile) {
      if (!has_long_gap_[tile]) continue;
      gaps = with_long_gaps_finished(gaps.items);
      break;
    }
    const Range numbers{
        std::max(lowers.first, window.base + tiles.first * kTileSpan),
        tiles.last == rest.last ? lowers.last : window.base + (tiles.last + 1) * kTileSpan - 1};
    sink.emit({numbers, gaps.items.size(), gaps});
    return tiles.last;
  });
}

PayloadOf<Gap> GapList::OnDevice::with_long_gaps_finished(std::span<const Gap> seen) const {
  std::vector<Gap> gaps;
  for (const Gap& gap : seen) {
    const std::optional<Gap> whole =
        gap.upper - gap.lower < LONG_GAP ? gap : long_gap_after(list_.scan, gap.lower);
    if (whole && whole->upper - whole->lower >= list_.smallest) gaps.push_back(*whole);
  }
  return gaps;
}

void require_ascending(const PartOf<Gap>& part) {
  const std::span<const Gap> gaps = part.payload.items;
  uint64_t floor = part.range.first;
  for_sample_of(gaps.size(), [&](size_t index) {
    const Gap& gap = gaps[index];
    if (gap.lower < floor || gap.lower > part.range.last || gap.upper <= gap.lower)
      require_result(false, part.range, "does not ascend within that range");
    floor = gap.upper;
  });
}

bool GapListConsumer::take(const PartOf<Gap>& part) {
  require_ascending(part);
  const std::span<const Gap> gaps =
      part.payload.items.first(std::min<uint64_t>(part.payload.items.size(), limit_ - state_));
  if (!gaps.empty()) receive_(gaps);
  state_ += gaps.size();
  return state_ < limit_;
}

}  // namespace gpuprimes
