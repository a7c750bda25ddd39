#include "questions/gaps/stretches.hpp"

#include "questions/neighbours.hpp"
#include "questions/table_plan.hpp"

namespace gpuprimes {
namespace {

constexpr uint64_t kLastNarrowPrime = kMax64 - 58;
constexpr u128 kLastWidePrime = kMax128 - 158;
constexpr uint64_t kFirstStretch = 1'000'000;

Scan scan_of(const IntegerRange& numbers, bool proves) {
  const Frame frame = Frame::for_numbers(numbers.first, numbers.last, proves);
  return {{frame.position(numbers.first), frame.position(numbers.last)}, {.frame = frame}};
}

}  // namespace

uint64_t grown_stretch(const Integer& done) {
  return std::clamp(saturating_multiply(saturating_u64(done), kStretchGrowth), kFirstStretch,
                    kLongestStretch);
}

Scan stretch_from(const Integer& first, const Matches& primes, uint64_t span) {
  const IntegerRange& range = primes.range;
  require_state(first >= range.first && first <= range.last);
  Integer end = std::min(range.last, first + span);
  if (first < kLastNarrowPrime && range.last > kMax64) end = std::min<Integer>(end, kLastNarrowPrime);
  if (first < kLastWidePrime && range.last > kMax128) end = std::min<Integer>(end, kLastWidePrime);
  // Past the last prime below 2^128, the next is big.
  if (end > kLastWidePrime && range.last > kMax128) end = std::max(end, Integer(kMax128) + 1);
  if (is_big(end)) return scan_of({first, end}, primes.proves);
  const Integer furthest =
      std::min({range.last, end + kMax32, Integer(end <= kLastNarrowPrime ? kMax64 : kMax128)});
  const Scan ahead = scan_of({end, furthest}, primes.proves);
  const Frame& frame = ahead.selection.frame;
  return scan_of({first, frame.integer(frame.first_prime_in(ahead.range).value_or(ahead.range.last))},
                 primes.proves);
}

IntegerRange numbers_of(const Scan& scan) {
  return {scan.selection.frame.integer(scan.range.first), scan.selection.frame.integer(scan.range.last)};
}

bool has_big_numbers(const Scan& scan) { return scan.selection.frame.is_big_at(scan.range.last); }

Scan find_stretch(Run& run, const Integer& first, const Matches& primes, uint64_t span) {
  Scan scan = stretch_from(first, primes, span);
  const Integer end = numbers_of(scan).last;
  require_within_limits(primes.proves, end);
  if (!has_big_numbers(scan) || end == primes.range.last) return scan;
  const std::optional<Integer> prime = run.within("end", {0, 0}, [&] {
    return nearest_prime(run, {end, primes.range.last}, Direction::up);
  });
  return scan_of({first, prime.value_or(primes.range.last)}, false);
}

void require_searchable(const Session& session, const Matches& primes) {
  require_scannable(session, primes.range);
  require_within_limits(primes.proves, primes.range.last);
}

void pass_stretch(RowProgress& progress, const Scan& scan, const IntegerRange& range) {
  progress.next = numbers_of(scan).last;
  progress.finished = progress.next == range.last;
}

}  // namespace gpuprimes
