#include "scan/listing/listing.hpp"

#include <charconv>

#include "math/estimates.hpp"
#include "scan/listing/decimal.hpp"
#include "scan/part_buffer.hpp"

namespace gpuprimes {
namespace {

template <typename Item>
uint64_t bytes_per_match(uint64_t start) {
  return Listing<Item>::kAsText ? decimal_digits(start) + 1 : sizeof start;
}

bool ascends_in_range(const PartOf<uint64_t>& part) {
  const std::span<const uint64_t> starts = part.payload.items;
  return starts.size() == part.found && encloses(part.range, {starts.front(), starts.back()}) &&
         std::ranges::adjacent_find(starts, std::greater_equal()) == starts.end();
}

// Reading every line would take longer than making it. The kernel has checked that they ascend.
bool ascends_in_range(const PartOf<char>& part) {
  const auto number_at = [](std::string_view line) {
    uint64_t n = 0;
    std::from_chars(line.data(), line.data() + line.size(), n);
    return n;
  };
  const std::string_view text(part.payload.items.data(), part.payload.items.size());
  return text.ends_with('\n') &&
         encloses(part.range,
                  {number_at(text), number_at(text.substr(text.rfind('\n', text.size() - 2) + 1))});
}

std::span<const uint64_t> first_matches(std::span<const uint64_t> starts, uint64_t count) {
  return starts.first(count);
}

std::span<const char> first_matches(std::span<const char> lines, uint64_t count) {
  size_t size = 0;
  for (; count != 0; --count) size = std::string_view(lines.data(), lines.size()).find('\n', size) + 1;
  return lines.first(size);
}

}  // namespace

template <typename Item>
uint64_t Listing<Item>::chunk_for_bytes(uint64_t position, uint64_t bytes) const {
  return span_for_bytes(bytes, scan.selection.spacing(position), bytes_per_match<Item>(position));
}

template <typename Item>
void Listing<Item>::reduce_on_host(HostScan& matches, Range starts, SinkOf<Item> sink) const {
  PartBuffer<uint64_t> buffer(starts, [&](const PartOf<uint64_t>& part) {
    if constexpr (kAsText) {
      sink.emit({part.range, part.found, format_lines(part.payload.items, scan.selection)});
    } else {
      sink.emit(part);
    }
  });
  matches.for_each(starts, [&](uint64_t start) { buffer.add(start, start); });
  buffer.finish();
}

template <typename Item>
Listing<Item>::OnDevice::OnDevice(const Listing& listing, DeviceSieve& sieve)
    : sieve_(sieve),
      queue_(sieve.queue()),
      part_bytes_(std::min(8 * kMiB, queue_.memory_budget() / 16)),
      tiles_(queue_) {
  ASSERT(!kAsText || listing.scan.selection.members() == 1);
}

template <typename Item>
void Listing<Item>::OnDevice::reduce(Range starts, SinkOf<Item> sink) {
  walk(starts, [&](Range rest) {
    // The kernel writes lines of one length.
    if (kAsText) rest.last = std::min(rest.last, last_with_same_digits(rest.first));
    sieve_.for_each_window(rest, [&](const Planes& window) { emit_window(window, sink); });
    return rest.last;
  });
}

template <typename Item>
void Listing<Item>::OnDevice::emit_window(const Planes& window, SinkOf<Item> sink) {
  tiles_.count(window);
  const uint64_t most_matches = part_bytes_ / bytes_per_match<Item>(window.range.first);
  walk({0, tiles_.tiles() - 1}, [&](Range rest) {
    Range tiles{rest.first, rest.first};
    while (tiles.last < rest.last && tiles_.matches_in({tiles.first, tiles.last + 1}) <= most_matches)
      ++tiles.last;
    const Range numbers{
        std::max(window.range.first, window.base + tiles.first * TILE_SPAN),
        tiles.last == rest.last ? window.range.last : window.base + (tiles.last + 1) * TILE_SPAN - 1};
    sink.emit({numbers, tiles_.matches_in(tiles), fetch(window, tiles)});
    return tiles.last;
  });
}

template <typename Item>
PayloadOf<Item> Listing<Item>::OnDevice::fetch(const Planes& window, Range tiles) {
  const uint32_t count = tiles_.matches_in(tiles);
  const uint64_t bytes_each = bytes_per_match<Item>(window.range.first);
  const uint64_t bytes = count * bytes_each;
  // Two sizes only, so that buffers are used again and again.
  const uint64_t capacity = std::max(bytes, bytes <= 256 * kKiB ? 256 * kKiB : part_bytes_);
  ASSERT(capacity <= kMax32);
  queue_.reserve(offsets_, std::max<uint64_t>(capacity / sizeof(uint32_t), count));
  queue_.reserve(output_, capacity / sizeof(Item));
  queue_.launch(tiles_.grid(width(tiles)), kernels::extract_offsets{.planes = window.words,
                                                                    .rows = window.rows(),
                                                                    .first_tile = tiles.first,
                                                                    .starts = tiles_.starts_on_device(),
                                                                    .offsets = offsets_});
  if constexpr (kAsText) {
    queue_.launch(queue_.grid_for(count), kernels::write_lines{.base = window.base,
                                                               .offsets = offsets_,
                                                               .count = count,
                                                               .digits = bytes_each - 1,
                                                               .text = output_});
  } else {
    queue_.launch(
        queue_.grid_for(count),
        kernels::write_numbers{.base = window.base, .offsets = offsets_, .count = count, .numbers = output_});
  }
  // A small part in a large buffer would escape the bound on waiting memory.
  if (bytes < part_bytes_ / 8) return queue_.download(output_, bytes / sizeof(Item));
  return queue_.read_pinned(output_, bytes / sizeof(Item), capacity / sizeof(Item));
}

template <typename Item>
bool ListConsumer<Item>::take(const PartOf<Item>& part) {
  if (scan_.selection.is_every_prime()) require_possible_count(part.range, part.found);
  if (part.found == 0) return true;
  require_result(ascends_in_range(part), part.range, "does not ascend within that range");
  Listed& listed = this->state_;
  const uint64_t taken = std::min(part.found, limit_ - listed.found);
  const std::span<const Item> items =
      taken < part.found ? first_matches(part.payload.items, taken) : part.payload.items;
  receive_(items);
  if constexpr (!Listing<Item>::kAsText) listed.last_start = items.empty() ? listed.last_start : items.back();
  listed.found += taken;
  return listed.found < limit_;
}

template struct Listing<uint64_t>;
template struct Listing<char>;
template class ListConsumer<uint64_t>;
template class ListConsumer<char>;

}  // namespace gpuprimes
