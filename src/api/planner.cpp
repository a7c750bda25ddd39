#include "api/planner.hpp"

#include "math/estimates.hpp"
#include "scan/host_scan.hpp"

namespace gpuprimes {
namespace {

// Below this, a device is done by trial division before its sieve is set up.
constexpr uint64_t kLastForTrial = uint64_t{1} << 21U;
// With a modulus this large, a host that skips the other classes beats a GPU that sieves them.
constexpr uint64_t kHostOnlyModulus = uint64_t{1} << 18U;

// Measured on one core, in nanoseconds. Their ratios hold on devices too.
double nanoseconds_on_host(const Question& question, Algorithm algorithm) {
  const Range expected = question.expected_range();
  const double numbers =
      static_cast<double>(width(question.selection.starts_within(expected).value_or(Range{})));
  const double root = std::sqrt(static_cast<double>(expected.last));
  const double primes = numbers / prime_spacing(expected.last);
  const bool counts_bits = question.product == Product::tally && question.selection.is_every_prime() &&
                           !question.with_sums && question.classes == 1;
  const double per_prime = counts_bits ? 0 : 5 * primes;
  if (algorithm == Algorithm::trial) return 3 * primes * root / std::log(root + 2) + root + per_prime;
  if (algorithm == Algorithm::test) {
    const uint64_t modulus = question.selection.modulus;
    return modulus >= kSparseModulus ? 100 * numbers / static_cast<double>(modulus) : 50 * numbers;
  }
  return numbers * std::max(0.25, 0.2 * std::log(root + 1) - 2.0) + 0.7 * root + per_prime;
}

Algorithm cheapest(const Question& question) {
  const bool test_wins =
      nanoseconds_on_host(question, Algorithm::test) < nanoseconds_on_host(question, Algorithm::sieve);
  return test_wins ? Algorithm::test : Algorithm::sieve;
}

}  // namespace

double host_core_seconds(const Question& question) {
  return 1e-9 * nanoseconds_on_host(question, cheapest(question));
}

Stage plan_question(Session& session, const Question& question) {
  const Algorithm asked = session.options().algorithm;
  const bool automatic = asked == Algorithm::automatic || asked == Algorithm::gourdon;
  Stage stage;
  stage.algorithm = automatic ? cheapest(question) : asked;
  stage.expected_last = question.expected_range().last;
  const bool host_only = stage.algorithm == Algorithm::test && question.selection.modulus >= kHostOnlyModulus;
  if (host_only && session.device_is_automatic() && !session.has_launch_options()) {
    stage.placement.host = true;
    return stage;
  }
  stage.placement = session.place(1e-9 * nanoseconds_on_host(question, stage.algorithm));
  if (automatic && !stage.placement.devices.empty()) {
    if (host_only)
      session.warn(
          "an OpenCL device sieves every residue class; for a modulus this large, --device host is far "
          "faster");
    // A device visits every residue class, whichever is wanted.
    Question every_class = question;
    every_class.selection.modulus = 1;
    every_class.selection.residue = 0;
    stage.algorithm = question.range.last <= kLastForTrial ? Algorithm::trial : cheapest(every_class);
  }
  return stage;
}

}  // namespace gpuprimes
