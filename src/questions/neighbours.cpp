#include "questions/neighbours.hpp"

#include "batch/neighbour_task.hpp"
#include "plan/planner.hpp"
#include "questions/one_match.hpp"
#include "questions/wheel_choice.hpp"
#include "runtime/part_receiver.hpp"

namespace gpuprimes {
namespace {

// Nearly always enough, and short enough to be tested in no time.
constexpr uint64_t kNeighbourhood = 1024;
// Up to here one thread takes some hundredths of a second, and sharing the work would gain little.
constexpr size_t kMostBitsForOneThread = 3000;

std::optional<u128> nearest_small_prime(Run& run, Numbers range, bool proves, bool from_first) {
  for (;;) {
    u128 span = std::min<u128>(range.last - range.first, kNeighbourhood - 1);
    // What lies below 2^64 comes first, since trial division ends there.
    if (from_first && range.first <= kMax64) span = std::min(span, kMax64 - range.first);
    const Numbers window =
        from_first ? Numbers{range.first, range.first + span} : Numbers{range.last - span, range.last};
    const Scan scan = Matches{}.scan_of(window);
    std::vector<uint64_t> primes;
    ask_list(run, NumberList{scan}, kNoLimit, [&](std::span<const uint64_t> more, uint64_t /*earlier*/) {
      primes.insert(primes.end(), more.begin(), more.end());
    });
    if (!from_first) std::ranges::reverse(primes);
    // Only the one that is wanted needs a proof.
    const Frame frame{scan.selection.frame.origin, proves};
    for (const uint64_t prime : primes) {
      if (!proves || frame.is_prime(prime)) return frame.number(prime);
    }
    if (span == range.last - range.first) return std::nullopt;
    range = from_first ? Numbers{window.last + 1, range.last} : Numbers{range.first, window.first - 1};
  }
}

std::optional<Integer> nearest_big(Run& run, const Matches& primes, Direction direction) {
  Session& session = run.session();
  const IntegerRange& range = primes.range;
  const Integer& start = direction == Direction::up ? range.first : range.last;
  require_within_limits(session.options().prove, start);
  warn_that_it_takes_the_wheel(session, {.range = {start, start}});
  const Placement placement = session.place();
  if (start.bits() > kMostBitsForOneThread || !placement.devices.empty() || session.options().verify) {
    const std::vector<Integer> match =
        direction == Direction::up ? find_nth_match(run, primes, 1) : find_last_match(run, primes);
    return match.empty() ? std::nullopt : std::optional(match.front());
  }
  run.note(Algorithm::test, placement);
  const uint64_t span = saturating_u64(range.last - range.first);
  const Integer origin = direction == Direction::up ? start : start - span;
  const std::optional<uint64_t> position = nearest_big_prime(origin, {0, span}, direction, [] {});
  return position ? std::optional(origin + *position) : std::nullopt;
}

}  // namespace

std::optional<Integer> nearest_prime(Run& run, const IntegerRange& range, Direction direction) {
  const bool is_upwards = direction == Direction::up;
  const auto small = [&]() -> std::optional<Integer> {
    if (is_big(range.first)) return std::nullopt;
    return nearest_small_prime(run, {to_u128(range.first), saturating_u128(range.last)},
                               run.session().options().prove, is_upwards);
  };
  const auto big = [&]() -> std::optional<Integer> {
    if (!is_big(range.last)) return std::nullopt;
    return nearest_big(run, {.range = {std::max(range.first, Integer(kMax128) + 1), range.last}}, direction);
  };
  const std::optional<Integer> nearer = is_upwards ? small() : big();
  return nearer ? nearer : is_upwards ? big() : small();
}

template <typename Number>
std::vector<Number> nearest_primes(Run& run, std::span<const Number> numbers, Direction direction) {
  constexpr size_t kBriefWords = 2048;
  constexpr bool kAreWords = std::is_same_v<Number, uint64_t>;
  const bool is_upwards = direction == Direction::up;
  // A device that the options name must at least be there.
  run.session().place();
  std::vector<Number> primes;
  if (numbers.empty()) return primes;
  primes.reserve(numbers.size());
  PartReceiver<uint32_t> consumer([&](const PartOf<uint32_t>& part) {
    for (const uint32_t distance : part.payload.items) {
      const Number& number = numbers[primes.size()];
      primes.push_back(distance == 0 ? 0 : is_upwards ? number + distance : number - distance);
    }
  });
  run.execute(NeighbourTask(numbers, direction, run.session().options().prove, kMostBitsForOneThread),
              consumer,
              {.route_for = on_host(Algorithm::test, numbers.size() <= (kAreWords ? kBriefWords : 1))});
  if constexpr (!kAreWords) {
    for (size_t index = 0; index < numbers.size(); ++index) {
      const Integer& number = checked_size(numbers[index]);
      if (number.bits() <= kMostBitsForOneThread || (is_upwards && number == largest_number())) continue;
      primes[index] =
          nearest_prime(run, is_upwards ? IntegerRange::from(number + 1) : IntegerRange{0, number - 1},
                        direction)
              .value_or(0);
    }
  }
  return primes;
}

template std::vector<uint64_t> nearest_primes(Run&, std::span<const uint64_t>, Direction);
template std::vector<Integer> nearest_primes(Run&, std::span<const Integer>, Direction);

}  // namespace gpuprimes
