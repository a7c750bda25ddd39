#include "scan/listing/listing.hpp"

namespace gpuprimes {
namespace {

// The kernel has checked the order of them all.
bool ascends_in_range(const PartOf<uint64_t>& part, const NumberList& list) {
  const std::span<const uint64_t> numbers = part.payload.items;
  const size_t members = list.scan.selection.members();
  if (numbers.size() != u128{part.found} * members) return false;
  bool ascends = true;
  size_t before = 0;
  for_sample_of(part.found, [&](size_t match) {
    ascends &= match == 0 || numbers[before * members] < numbers[match * members];
    before = match;
  });
  return ascends && encloses(part.range, {numbers.front(), numbers[numbers.size() - members]});
}

bool ascends_in_range(const PartOf<char>& part, const TextList& list) {
  const std::string_view lines(part.payload.items.data(), part.payload.items.size());
  const uint64_t first_start = list.line.first_number(lines);
  return first_start != 0 &&
         encloses(part.range, {first_start, list.line.last_number(lines) - list.scan.selection.reach()});
}

std::span<const uint64_t> first_matches(std::span<const uint64_t> numbers, uint64_t count,
                                        const NumberList& list) {
  return numbers.first(count * list.scan.selection.members());
}

std::span<const char> first_matches(std::span<const char> lines, uint64_t count, const TextList& list) {
  return list.line.first_lines({lines.data(), lines.size()}, count);
}

PayloadOf<uint64_t> members_of(const PayloadOf<uint64_t>& starts, const Selection& selection) {
  if (selection.members() == 1) return starts;
  std::vector<uint64_t> members(starts.items.size() * selection.members());
  uint64_t* out = members.data();
  for (const uint64_t start : starts.items) {
    for (const uint32_t offset : selection.pattern_at(start)) *out++ = start + offset;
  }
  return members;
}

size_t room_for(std::span<const uint64_t> members, const NumberList& /*list*/) { return members.size(); }

size_t room_for(std::span<const uint64_t> members, const TextList& list) {
  return room_for_lines(members, list.line);
}

// These two return all that the room then holds.
std::span<const uint64_t> append(uint64_t* room, size_t used, std::span<const uint64_t> members,
                                 const NumberList& /*list*/) {
  return {room, std::copy(members.begin(), members.end(), room + used)};
}

std::span<const char> append(char* room, size_t used, std::span<const uint64_t> members,
                             const TextList& list) {
  // Lines come after a line's ending, which here falls on that of the line before.
  return {room + list.line.texts.back().size(), used + write_lines(room + used, members, list.line).size()};
}

}  // namespace

template <typename Item>
uint64_t Listing<Item>::bytes_per_match(uint64_t start) const {
  return kAsText ? line.line_size(decimal_digits(start)) : scan.selection.members() * sizeof start;
}

template <typename Item>
Demands Listing<Item>::demands() const {
  // Larger parts keep the bus busier, but their pages take longer to lock.
  const Range expected = scan.expected_range();
  const bool is_long = width(expected) / 1024 > chunk_for_bytes(expected.last, 8 * kMiB);
  return {.streams = true, .numbers_lines = numbered, .device_part_bytes = (is_long ? 16 : 8) * kMiB};
}

template <typename Item>
uint64_t Listing<Item>::chunk_for_bytes(uint64_t position, uint64_t bytes) const {
  return span_for_bytes(bytes, scan.selection.spacing(position), bytes_per_match(position));
}

template <typename Item>
PayloadOf<Item> Listing<Item>::items_of(const PayloadOf<uint64_t>& starts) const {
  if constexpr (kAsText) {
    return format_lines(members_of(starts, scan.selection).items, line);
  } else {
    return members_of(starts, scan.selection);
  }
}

// Each block goes straight into its part, while it is in the cache.
template <typename Item>
void Listing<Item>::reduce_on_host(HostScan& matches, Range starts, SinkOf<Item> sink) const {
  PartOf<Item> part{starts, 0, {}};
  std::shared_ptr<Item[]> room;
  size_t room_size = 0;
  matches.for_each_block(starts, [&](std::span<const uint64_t> block) {
    const PayloadOf<uint64_t> members = members_of({nullptr, block}, scan.selection);
    const size_t needed = room_for(members.items, *this);
    if (part.payload.items.size() + needed > room_size) {
      if (part.found != 0) {
        part.range.last = block.front() - 1;
        room.reset();
        sink.emit(std::exchange(part, {{block.front(), starts.last}, 0, {}}));
      }
      const double likely = static_cast<double>(width(part.range)) / scan.selection.spacing(starts.last) *
                            static_cast<double>(bytes_per_match(starts.last)) / sizeof(Item);
      room_size = std::max<uint64_t>(
          needed, std::min<uint64_t>(saturating_add(saturating_cast(1.25 * likely), needed),
                                     PartRooms::kUsualBytes / sizeof(Item)));
      room = matches.rooms.borrow<Item>(room_size);
    }
    part.payload = {room, append(room.get(), part.payload.items.size(), members.items, *this)};
    part.found += block.size();
  });
  sink.emit(part);
}

template <typename Item>
Listing<Item>::OnDevice::OnDevice(const Listing& listing, DeviceSieve& sieve)
    : listing_(listing),
      sieve_(sieve),
      queue_(sieve.queue()),
      part_bytes_(std::min(listing.demands().device_part_bytes, queue_.memory_budget() / 16)),
      tiles_(queue_) {
  if (!kAsText) return;
  ASSERT(listing.line.members() == listing.scan.selection.members());
  std::string texts;
  std::vector<uint32_t> ends;
  for (const std::string& text : listing.line.texts) ends.push_back(checked_u32((texts += text).size()));
  queue_.upload(texts_, texts);
  queue_.upload(text_ends_, ends);
}

template <typename Item>
void Listing<Item>::OnDevice::reduce(Range starts, SinkOf<Item> sink) {
  const uint64_t reach = listing_.scan.selection.reach();
  walk(starts, [&](Range rest) {
    // The kernel writes lines of one length, so neither the first member nor the last may gain a digit.
    if (kAsText) {
      rest.last = std::min(
          {rest.last, last_with_same_digits(rest.first), last_with_same_digits(rest.first + reach) - reach});
    }
    sieve_.for_each_window(rest, [&](const Planes& window) { emit_window(window, sink); });
    return rest.last;
  });
}

// The first of these tiles that hold so many matches, or just the first.
template <typename Item>
Range Listing<Item>::OnDevice::tiles_holding(Range tiles, uint64_t matches) const {
  Range first{tiles.first, tiles.first};
  while (first.last < tiles.last && tiles_.matches_in({first.first, first.last + 1}) <= matches) ++first.last;
  return first;
}

template <typename Item>
void Listing<Item>::OnDevice::emit_window(const Planes& window, SinkOf<Item> sink) {
  tiles_.count(window);
  const uint64_t part_matches = part_bytes_ / listing_.bytes_per_match(window.range.first);
  walk({0, tiles_.tiles() - 1}, [&](Range unextracted) {
    // One part has too few tiles to fill a GPU.
    Range extracted = tiles_holding(unextracted, part_matches);
    for (int parts = 1; parts < 4 && extracted.last != unextracted.last; ++parts)
      extracted.last = tiles_holding({extracted.last + 1, unextracted.last}, part_matches).last;
    queue_.reserve(offsets_, std::bit_ceil(uint64_t{tiles_.matches_in(extracted)}));
    queue_.launch(for_tiles(width(extracted), 1e5),
                  kernels::extract_offsets{.planes = window.words,
                                           .rows = window.rows(),
                                           .first_tile = extracted.first,
                                           .starts = tiles_.starts_on_device(),
                                           .offsets = offsets_});
    uint64_t done = 0;
    walk(extracted, [&](Range rest) {
      const Range tiles = tiles_holding(rest, part_matches);
      const Range numbers{std::max(window.range.first, window.base + tiles.first * TILE_SPAN),
                          tiles.last + 1 == tiles_.tiles() ? window.range.last
                                                           : window.base + (tiles.last + 1) * TILE_SPAN - 1};
      const uint64_t count = tiles_.matches_in(tiles);
      sink.emit({numbers, count, fetch(window, done, count)});
      done += count;
      return tiles.last;
    });
    return extracted.last;
  });
}

template <typename Item>
PayloadOf<Item> Listing<Item>::OnDevice::fetch(const Planes& window, uint64_t first, uint64_t count) {
  if (count == 0) {
    queue_.confirm_launches();
    return {};
  }
  const uint64_t bytes_each = listing_.bytes_per_match(window.range.first);
  // Just below a power of ten, a few matches have members of unlike lengths.
  if (listing_.bytes_per_match(window.range.first + listing_.scan.selection.reach()) != bytes_each) {
    const std::vector<uint32_t> offsets = queue_.download(offsets_, first + count);
    std::vector<uint64_t> starts;
    for (const uint32_t offset : std::span(offsets).last(count)) starts.push_back(window.base + offset);
    require_result(std::ranges::is_sorted(starts), window.range, "does not ascend within that range");
    return listing_.items_of(starts);
  }
  const uint64_t bytes = count * bytes_each;
  // Two sizes only, so that buffers are used again and again.
  const uint64_t capacity = std::max(bytes, bytes <= 256 * kKiB ? 256 * kKiB : part_bytes_);
  ASSERT(capacity <= kMax32);
  queue_.reserve(output_, capacity / sizeof(Item));
  write_items(window, first, count);
  return queue_.read_listed(output_, bytes / sizeof(Item), std::max(bytes, part_bytes_) / sizeof(Item));
}

template <typename Item>
void Listing<Item>::OnDevice::write_items(const Planes& window, uint64_t first, uint64_t count) {
  const Selection& selection = listing_.scan.selection;
  const opencl::Work work =
      opencl::for_items(count, 2 * static_cast<double>(listing_.bytes_per_match(window.range.first)));
  if constexpr (kAsText) {
    queue_.launch(work, kernels::write_lines{.base = window.base,
                                             .offsets = offsets_,
                                             .first_match = first,
                                             .member_offsets = sieve_.table().member_offsets,
                                             .patterns = selection.patterns.size(),
                                             .members = selection.members(),
                                             .digits = decimal_digits(window.range.first),
                                             .texts = texts_,
                                             .text_ends = text_ends_,
                                             .lines = output_});
  } else {
    queue_.launch(work, kernels::write_numbers{.base = window.base,
                                               .offsets = offsets_,
                                               .first_match = first,
                                               .member_offsets = sieve_.table().member_offsets,
                                               .patterns = selection.patterns.size(),
                                               .members = selection.members(),
                                               .numbers = output_});
  }
}

template <typename Item>
bool ListConsumer<Item>::take(const PartOf<Item>& part) {
  const Selection& selection = listing_.scan.selection;
  selection.require_possible_count(part.range, part.found);
  if (part.found == 0) return true;
  require_result(ascends_in_range(part, listing_), part.range, "does not ascend within that range");
  Listed& listed = this->state_;
  const uint64_t taken = std::min(part.found, limit_ - listed.found);
  const std::span<const Item> items =
      taken < part.found ? first_matches(part.payload.items, taken, listing_) : part.payload.items;
  receive_(items, listed.found);
  if constexpr (!Listing<Item>::kAsText) {
    if (!items.empty()) listed.last_start = items[items.size() - selection.members()];
  }
  listed.found += taken;
  return listed.found < limit_;
}

template struct Listing<uint64_t>;
template struct Listing<char>;
template class ListConsumer<uint64_t>;
template class ListConsumer<char>;

}  // namespace gpuprimes
