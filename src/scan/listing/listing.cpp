#include "scan/listing/listing.hpp"

#include <charconv>

#include "scan/checks.hpp"
#include "scan/listing/decimal.hpp"
#include "scan/part_buffer.hpp"

namespace gpuprimes {
namespace {

bool numbers_are_sound(std::span<const uint64_t> starts, const Part& part) {
  return starts.size() == part.found && starts.front() >= part.range.first &&
         starts.back() <= part.range.last &&
         std::adjacent_find(starts.begin(), starts.end(), std::greater_equal()) == starts.end();
}

// Reading every line would take longer than making it. The kernel has checked that they ascend.
bool text_is_sound(std::string_view text, const Part& part) {
  const auto in_range = [&](std::string_view line) {
    uint64_t n = 0;
    std::from_chars(line.data(), line.data() + line.size(), n);
    return part.range.first <= n && n <= part.range.last;
  };
  return text.ends_with('\n') && in_range(text) &&
         in_range(text.substr(text.rfind('\n', text.size() - 2) + 1));
}

size_t size_of_lines(std::string_view text, uint64_t lines) {
  size_t size = 0;
  for (uint64_t line = 0; line < lines; ++line) size = text.find('\n', size) + 1;
  return size;
}

}  // namespace

void list_on_host(const Question& question, HostScan& scan, Range range, const PartSink& sink) {
  PartBuffer<uint64_t> buffer(range, sink, [&](std::vector<uint64_t> starts) {
    return question.product == Product::text ? format_lines(starts, question.selection)
                                             : Payload::of(std::move(starts));
  });
  scan.for_each(range, [&](uint64_t start) { buffer.add(start, start); });
  buffer.finish();
}

DeviceListing::DeviceListing(const Question& question, DeviceSieve& sieve)
    : as_text_(question.product == Product::text),
      sieve_(sieve),
      queue_(sieve.queue()),
      part_bytes_(std::min(8 * kMiB, queue_.memory_budget() / 16)),
      tiles_(queue_),
      extract_(queue_.device(), queue_.device().program(kKernelFiles[0]), "extract_offsets"),
      write_numbers_(queue_.device(), queue_.device().program(kKernelFiles[1]), "write_numbers"),
      write_lines_(queue_.device(), queue_.device().program(kKernelFiles[1]), "write_lines") {}

void DeviceListing::compute(Range range, const PartSink& sink) {
  walk(range, [&](Range rest) {
    // The kernel writes lines of one length.
    if (as_text_) rest.last = std::min(rest.last, last_with_same_digits(rest.first));
    sieve_.for_each_window(rest, [&](const Planes& window) { emit_window(window, sink); });
    return rest.last;
  });
}

void DeviceListing::emit_window(const Planes& window, const PartSink& sink) {
  tiles_.count(window);
  const std::vector<uint32_t>& starts = tiles_.starts();
  const uint64_t bytes_each = as_text_ ? decimal_digits(window.range.first) + 1 : sizeof(uint64_t);
  walk({0, tiles_.tiles() - 1}, [&](Range rest) {
    Range tiles{rest.first, rest.first};
    while (tiles.last < rest.last &&
           (starts[tiles.last + 2] - starts[tiles.first]) * bytes_each <= part_bytes_)
      ++tiles.last;
    const Range numbers{std::max(window.range.first, window.base + tiles.first * TileCounts::kTileSpan),
                        tiles.last == rest.last ? window.range.last
                                                : window.base + (tiles.last + 1) * TileCounts::kTileSpan - 1};
    sink.emit({numbers, starts[tiles.last + 1] - starts[tiles.first], fetch(window, tiles, bytes_each)});
    return tiles.last;
  });
}

Payload DeviceListing::fetch(const Planes& window, Range tiles, uint64_t bytes_each) {
  const uint32_t count = tiles_.starts()[tiles.last + 1] - tiles_.starts()[tiles.first];
  const uint64_t bytes = count * bytes_each;
  // Two sizes only, so that buffers are used again and again.
  const uint64_t capacity = std::max(bytes, bytes <= 256 * kKiB ? 256 * kKiB : part_bytes_);
  queue_.reserve(offsets_, std::max(capacity, count * sizeof(uint32_t)));
  queue_.reserve(output_, capacity);
  queue_.launch(extract_, tiles_.grid(width(tiles)), window.words, window.rows(), narrow(tiles.first),
                tiles_.starts_on_device(), offsets_);
  if (as_text_) {
    queue_.launch(write_lines_, queue_.grid_for(count), window.base, offsets_, count, narrow(bytes_each - 1),
                  output_);
  } else {
    queue_.launch(write_numbers_, queue_.grid_for(count), window.base, offsets_, count, output_);
  }
  // A small part in a large buffer would escape the bound on waiting memory.
  if (bytes < part_bytes_ / 8) return Payload::of(queue_.download<std::byte>(output_, bytes));
  return queue_.read_pinned(output_, bytes, capacity);
}

bool ListConsumer::accept(const Part& part) {
  if (question_.selection.is_every_prime()) require_possible_count(part.range, part.found);
  if (part.found == 0) return true;
  const uint64_t taken = std::min(part.found, limit_ - found_);
  Payload payload = part.payload;
  constexpr std::string_view kFault = "does not ascend within that range";
  if (question_.product == Product::text) {
    const std::string_view text(payload.as<char>().data(), payload.bytes.size());
    require(text_is_sound(text, part), part.range, kFault);
    if (taken < part.found) payload.bytes = payload.bytes.first(size_of_lines(text, taken));
  } else {
    require(numbers_are_sound(payload.as<uint64_t>(), part), part.range, kFault);
    payload.bytes = payload.bytes.first(taken * sizeof(uint64_t));
    last_found_ = payload.as<uint64_t>().back();
  }
  receive_(payload);
  found_ += taken;
  return found_ < limit_;
}

void ListConsumer::restore(std::span<const uint64_t> state) {
  require_state(state.size() == 2);
  found_ = state[0];
  last_found_ = state[1];
}

}  // namespace gpuprimes
