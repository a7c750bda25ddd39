#include "api/planner.hpp"

#include <cmath>

#include <fmt/format.h>

#include "core/wording.hpp"
#include "math/estimates.hpp"
#include "scan/host_scan.hpp"

namespace gpuprimes {
namespace {

// Below this, a device is done by trial division before its sieve is set up.
constexpr uint64_t kLastForTrial = uint64_t{1} << 21U;
// With a modulus this large, a host that skips the other classes beats a GPU that sieves them.
constexpr uint64_t kHostOnlyModulus = uint64_t{1} << 18U;

// Measured on one core, in nanoseconds. Their ratios hold on devices too.
double nanoseconds_on_host(const Scan& scan, const Demands& demands, Algorithm algorithm) {
  const Range expected = scan.expected_range();
  const double numbers = static_cast<double>(width(scan.selection.starts_within(expected).value_or(Range{})));
  const double root = std::sqrt(static_cast<double>(expected.last));
  const double primes = numbers / prime_spacing(expected.last);
  const double per_prime = demands.only_counts ? 0 : 5 * primes;
  if (algorithm == Algorithm::trial) return 3 * primes * root / std::log(root + 2) + root + per_prime;
  if (algorithm == Algorithm::test) {
    const uint64_t modulus = scan.selection.modulus;
    return modulus >= kSparseModulus ? 100 * numbers / static_cast<double>(modulus) : 50 * numbers;
  }
  return numbers * std::max(0.25, 0.2 * std::log(root + 1) - 2.0) + 0.7 * root + per_prime;
}

Algorithm cheapest(const Scan& scan, const Demands& demands) {
  const bool test_wins = nanoseconds_on_host(scan, demands, Algorithm::test) <
                         nanoseconds_on_host(scan, demands, Algorithm::sieve);
  return test_wins ? Algorithm::test : Algorithm::sieve;
}

}  // namespace

double host_core_seconds(const Scan& scan, const Demands& demands) {
  return 1e-9 * nanoseconds_on_host(scan, demands, cheapest(scan, demands));
}

StagePlan plan_scan(Session& session, const Scan& scan, const Demands& demands) {
  const Algorithm asked = session.options().algorithm;
  const bool automatic = asked == Algorithm::automatic || asked == Algorithm::gourdon;
  StagePlan plan;
  plan.algorithm = automatic ? cheapest(scan, demands) : asked;
  plan.expected_last = scan.expected_range().last;
  const bool host_only = plan.algorithm == Algorithm::test && scan.selection.modulus >= kHostOnlyModulus;
  if (host_only && session.device_is_automatic() && !session.has_launch_options()) {
    plan.placement.host = true;
    return plan;
  }
  plan.placement = session.place(1e-9 * nanoseconds_on_host(scan, demands, plan.algorithm));
  if (automatic && !plan.placement.devices.empty()) {
    if (host_only) {
      session.warn(fmt::format(
          "an OpenCL device sieves every residue class; for a modulus this large, {} is far faster",
          wording.host_device));
    }
    // A device visits every residue class, whichever is wanted.
    Scan every_class = scan;
    every_class.selection.modulus = 1;
    every_class.selection.residue = 0;
    plan.algorithm = scan.range.last <= kLastForTrial ? Algorithm::trial : cheapest(every_class, demands);
  }
  return plan;
}

}  // namespace gpuprimes
