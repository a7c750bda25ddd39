#include "api/neighbours.hpp"

#include <cmath>

#include "api/prime_counting.hpp"
#include "api/wide_scans.hpp"

namespace gpuprimes {
namespace {

// Nearly always enough, and narrow enough to be tested in no time.
constexpr uint64_t kNeighbourhood = 1024;
// Fewer primes than this are listed, where more are first counted.
constexpr uint64_t kFewestCounted = 10'000;

std::optional<u128> nearest_prime(Run& run, Numbers128 range, bool proves, bool from_first) {
  for (;;) {
    const u128 span = std::min<u128>(range.last - range.first, kNeighbourhood - 1);
    const Numbers128 window =
        from_first ? Numbers128{range.first, range.first + span} : Numbers128{range.last - span, range.last};
    const Scan scan = WideMatches{window}.scan_of(window);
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
    range = from_first ? Numbers128{window.last + 1, range.last} : Numbers128{range.first, window.first - 1};
  }
}

}  // namespace

std::optional<u128> first_prime_of(Run& run, Numbers128 range, bool proves) {
  return nearest_prime(run, range, proves, true);
}

std::optional<u128> last_prime_of(Run& run, Numbers128 range, bool proves) {
  return nearest_prime(run, range, proves, false);
}

double distance_to_nth_prime(u128 n, u128 after) {
  const double primes = static_cast<double>(n);
  const double start = static_cast<double>(after);
  return primes * std::log(start + primes * std::log(start + primes + 2) / 2 + 2);
}

std::optional<u128> find_wide_nth_prime(Run& run, uint64_t n, u128 after, bool proves) {
  WideProgress progress{.finished = after == kMax128, .next = after + 1};
  if (after < kMax64) {
    const double narrow_share = static_cast<double>(kMax64 - after) / distance_to_nth_prime(n, after);
    const ProgressTracker::Scope scope = run.progress().within({0, std::min(narrow_share, 1.0)});
    if (const std::optional<uint64_t> prime = find_nth_prime(run, n, low_half(after))) return *prime;
    progress = {.next = u128{kMax64} + 1, .found = count_primes(run, {low_half(after) + 1, kMax64})};
  }

  // The step that reaches the prime ends with it.
  const WideMatches matches{.range = {progress.next, kMax128}, .proves = proves};
  run.repeat(progress, [&](WideProgress& state) {
    if (state.finished || state.found >= n) return false;
    const uint64_t wanted = n - low_half(state.found);
    Scan scan = matches.scan_of(*matches.piece_from(state.next));
    const Frame frame = scan.selection.frame;
    run.progress().begin_piece(state.next, low_half(state.found));
    uint64_t found = wanted;
    if (wanted >= kFewestCounted) {
      // So far short of the prime that it is all but sure not to pass it. If it does, listing takes over.
      const Range counted = prefix(scan.range, run.decide([&] {
        const double primes = static_cast<double>(wanted);
        return saturating_cast((primes - 5 * std::sqrt(primes)) * frame.spacing(scan.range.first));
      }));
      const double before = static_cast<double>(state.found);
      const double expected = static_cast<double>(width(counted)) / frame.spacing(counted.last);
      const ProgressTracker::Scope scope = run.progress().within(
          {before / static_cast<double>(n), (before + expected) / static_cast<double>(n)});
      found = count_matches(run, {counted, scan.selection});
      if (found < wanted) scan.range = counted;
    }
    if (found >= wanted) {
      const Listed listed = ask_list(run, NumberList{scan}, wanted,
                                     [](std::span<const uint64_t> /*primes*/, uint64_t /*earlier*/) {});
      found = listed.found;
      if (found == wanted) scan.range.last = listed.last_start;
    }
    state.found += found;
    state.pass({state.next, frame.number(scan.range.last)}, matches);
    return true;
  });
  return progress.found == n ? std::optional(progress.next - 1) : std::nullopt;
}

}  // namespace gpuprimes
