#include "api/neighbours.hpp"

#include <cmath>

#include "api/gourdon_totals.hpp"
#include "api/prime_counting.hpp"
#include "api/table_plan.hpp"
#include "api/tables.hpp"
#include "math/estimates.hpp"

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

// About how far above `after` it lies.
double distance_to_nth_prime(u128 n, u128 after) {
  const double primes = static_cast<double>(n);
  const double start = static_cast<double>(after);
  return primes * std::log(start + primes * std::log(start + primes + 2) / 2 + 2);
}

// Where counting should stop to be near the nth prime. Empty if scanning all the way is better, or if it lies
// below 2^64.
std::optional<u128> aim_for_nth_prime(Session& session, u128 n, u128 after) {
  const u128 limit = gourdon::largest_x({});
  const double start = static_cast<double>(after);
  const double estimate = after < limit ? estimate_nth_prime(riemann_r(start) + static_cast<double>(n)) : 0;
  const double scanned = distance_to_nth_prime(n, after) - std::max(0x1p64 - start, 0.0);
  const bool is_counted =
      allows_gourdon(session) && after < limit && estimate < static_cast<double>(limit) + 0x1p64;
  require_argument(
      is_counted || scanned <= 0x1p64,
      allows_gourdon(session)
          ? "that prime lies beyond 1e27, where Gourdon's algorithm ends, and too far to find each "
            "prime before it; start from a later number"
          : "that prime lies more than 2^64 into the numbers above 2^64, too far to find each prime "
            "before it; use the algorithm gourdon or auto");
  if (!is_counted || estimate <= 0x1p64) return std::nullopt;
  const u128 aim = std::min(static_cast<u128>(estimate), limit);
  if (aim <= after || !TablePlan(session, {{after + 1, aim}}, {}).uses_gourdon()) return std::nullopt;
  return aim;
}

// Counts up to the aim, and steps back to before the nth prime if that passed it.
WideProgress count_towards(Run& run, u128 n, u128 after, u128 aim, bool proves) {
  u128 counted = run.within({0, 0.95}, [&] {
    return tabulate_wide(run, {.range = {after + 1, aim}, .proves = proves}, {},
                         [](std::span<const WideTableRow> /*rows*/) {});
  });
  const ProgressTracker::Scope scope = run.progress().within({0.95, 1});
  while (counted >= n) {
    const u128 back = run.decide([&] {
      const double excess = static_cast<double>(counted - n + 1);
      const double numbers = (excess + 4 * std::sqrt(excess)) * std::log(static_cast<double>(aim));
      return std::min<u128>(saturating_cast(numbers), aim - after);
    });
    const uint64_t passed = for_each_scan(run, {.range = {aim - back + 1, aim}, .proves = proves}, kNoLimit,
                                          [&](const Scan& scan, uint64_t /*earlier*/, uint64_t /*wanted*/) {
                                            return count_matches(run, scan);
                                          });
    aim -= back;
    require_counts_agree(passed <= counted && (aim != after || passed == counted));
    counted -= passed;
  }
  return {.next = aim + 1, .found = counted};
}

}  // namespace

std::optional<u128> first_prime_of(Run& run, Numbers128 range, bool proves) {
  return nearest_prime(run, range, proves, true);
}

std::optional<u128> last_prime_of(Run& run, Numbers128 range, bool proves) {
  return nearest_prime(run, range, proves, false);
}

std::optional<u128> find_wide_nth_prime(Run& run, u128 n, u128 after, bool proves) {
  WideProgress progress{.finished = after == kMax128, .next = after + 1};
  const std::optional<u128> best_aim = aim_for_nth_prime(run.session(), n, after);
  if (const u128 aim = run.decide([&] { return best_aim.value_or(0); }); aim != 0) {
    require_state(aim > after);
    progress = count_towards(run, n, after, aim, proves);
  } else if (after < kMax64) {
    const double narrow_share = static_cast<double>(kMax64 - after) / distance_to_nth_prime(n, after);
    const ProgressTracker::Scope scope = run.progress().within({0, std::min(narrow_share, 1.0)});
    if (const std::optional<uint64_t> prime = find_nth_prime(run, saturating_narrow(n), low_half(after)))
      return *prime;
    progress = {.next = u128{kMax64} + 1, .found = count_primes(run, {low_half(after) + 1, kMax64})};
  }

  // The step that reaches the prime ends with it.
  const WideMatches matches{.range = {progress.next, kMax128}, .proves = proves};
  run.repeat(progress, [&](WideProgress& state) {
    if (state.finished || state.found >= n) return false;
    const uint64_t wanted = saturating_narrow(n - state.found);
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
