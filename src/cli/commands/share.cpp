#include "cli/commands/share.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "core/integers.hpp"

namespace gpuprimes::cli {
namespace {

// A device idles unless it has many numbers, however long they take.
constexpr double kLeastEffortOnDevice = 32768;
constexpr double kAimSecondsOnDevice = 3;
// The most bounds the wait where hard numbers follow easy ones.
constexpr double kLeastEffortOfThread = 4;
constexpr double kMostEffortOfThread = 256;
constexpr double kAimSecondsOnHost = 0.5;
constexpr double kFastestGrowth = 4;

// The time to factor a number roughly doubles with each eight bits.
double effort_of(Uint128 number) {
  return 1.0 / static_cast<double>(1U << (128 - bit_length(from_public(number))) / 8);
}

size_t places_below(std::span<const uint32_t> places, size_t place) {
  return static_cast<size_t>(
      std::ranges::partition_point(places, [place](size_t other) { return other < place; }) - places.begin());
}

}  // namespace

Share Share::take(size_t most, size_t most_wide) {
  size_t size = std::min(numbers.size(), most);
  if (wide.size() > most_wide) size = std::min(size, wide_places[most_wide] - first);
  const size_t wide_size = places_below(wide_places, first + size);
  const Share taken{numbers.first(size), wide.first(wide_size), wide_places.first(wide_size), first};
  *this = {numbers.subspan(size), wide.subspan(wide_size), wide_places.subspan(wide_size), first + size};
  return taken;
}

RowFormatter Share::interleave(RowFormatter narrow_rows, RowFormatter wide_rows) const {
  return [places = wide_places, offset = first, narrow_rows = std::move(narrow_rows),
          wide_rows = std::move(wide_rows)](size_t begin, size_t end, std::string& rows) {
    const auto row_of = [&](size_t index) {
      return index < places.size() ? std::min(places[index] - offset, end) : end;
    };
    for (size_t index = places_below(places, offset + begin); begin < end;) {
      narrow_rows(begin, row_of(index), rows);
      const size_t run_start = index;
      for (begin = row_of(index); begin < end && row_of(index) == begin; ++begin) ++index;
      wide_rows(run_start, index, rows);
    }
  };
}

size_t ShareTimer::size(std::span<const Uint128> numbers, bool on_device) {
  aim_seconds_ = on_device ? kAimSecondsOnDevice : kAimSecondsOnHost;
  effort_ = on_device ? std::max(effort_, kLeastEffortOnDevice)
                      : std::clamp(effort_, kLeastEffortOfThread * threads_, kMostEffortOfThread * threads_);
  size_t count = 0;
  for (double effort = 0; count < numbers.size() && effort < effort_; ++count)
    effort += effort_of(numbers[count]);
  return count;
}

void ShareTimer::record(std::span<const Uint128> numbers, double seconds) {
  double effort = 0;
  for (const Uint128 number : numbers) effort += effort_of(number);
  if (seconds > aim_seconds_) {
    effort_ = effort * aim_seconds_ / seconds;
  } else {
    // A share that something else cut short is no reason to shrink.
    effort_ = std::max(effort_, effort * aim_seconds_ / std::max(seconds, aim_seconds_ / kFastestGrowth));
  }
}

}  // namespace gpuprimes::cli
