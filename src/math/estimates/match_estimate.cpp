// Hardy and Littlewood's conjecture treats a pattern's members as independently prime, each with a chance of
// 1 / ln of its size, and corrects that for every small prime by the number of residue classes that it really
// rules out. The estimates size blocks and buffers and aim searches. No answer depends on them.
#include "math/estimates/match_estimate.hpp"

#include <bitset>
#include <cmath>
#include <numbers>

#include "math/arithmetic/trial_primes.hpp"

namespace gpuprimes {
namespace {

static_assert(PatternOdds::kExactBelow == kTrialPrimesBound);

// Of all numbers, the share that no prime below kExactBelow divides.
constexpr double kRoughShare = [] {
  double share = 0.5;
  for (const Divisor& divisor : kTrialPrimes) share *= 1 - 1 / static_cast<double>(divisor.prime);
  return share;
}();

// How much of that the primes up to a greater depth leave, by Mertens' theorem.
double thinning(double depth) { return std::log(double{PatternOdds::kExactBelow}) / std::log(depth); }

}  // namespace

PatternOdds::PatternOdds(const Constellation& constellation, Forms pattern)
    : pattern_(std::move(pattern)),
      is_finite_(constellation.is_finite(pattern_)),
      exact_survival_(is_finite_ ? 0 : 1) {
  const auto add = [&](uint32_t prime) {
    if (rest_modulo(constellation.modulus, prime) == 0) return;
    const MemberRoots roots(prime, 0, 1);
    std::bitset<kExactBelow> struck;
    for (const LinearForm form : pattern_) {
      if (const std::optional<uint32_t> root = roots.of(form)) struck.set(*root);
    }
    exact_survival_ *= 1 - static_cast<double>(struck.count()) / prime;
    strikes_.push_back({prime, checked_u32(struck.count()), exact_survival_});
  };
  add(2);
  for (const Divisor& divisor : kTrialPrimes) add(checked_u32(divisor.prime));
}

double PatternOdds::survival(double depth) const {
  if (depth >= kExactBelow)
    return exact_survival_ * std::pow(thinning(depth), static_cast<double>(pattern_.size()));
  const std::vector<Strike>::const_iterator end =
      std::ranges::upper_bound(strikes_, static_cast<uint32_t>(depth), {}, &Strike::prime);
  return end != strikes_.begin() ? std::prev(end)->survival : is_finite_ ? 0 : 1;
}

double PatternOdds::chance_of_prime(double bits, double depth) {
  return std::min(1 / (std::max(bits * std::numbers::ln2, 1.1) * kRoughShare * thinning(depth)), 1.0);
}

double PatternOdds::match_share(double bits) const {
  // No addend matters above this size.
  const double small_bits = std::min(bits, 100.0);
  const double start = std::exp2(small_bits);
  double share = exact_survival_;
  for (const LinearForm form : pattern_) {
    const double member = static_cast<double>(form.factor) * start + static_cast<double>(form.addend);
    share *= chance_of_prime(std::log2(std::max(member, 1.0)) + bits - small_bits, kExactBelow);
  }
  return share;
}

MatchOdds::MatchOdds(const Constellation& constellation) : modulus_(constellation.modulus) {
  for (const Forms& pattern : constellation.patterns) patterns_.emplace_back(constellation, pattern);
  // The densest patterns, which leave no room for another prime, are about this long.
  const double members = static_cast<double>(constellation.members());
  if (constellation.consecutive)
    room_between_ =
        std::max(static_cast<double>(constellation.reach) - 1.5 * members * std::log(members), 0.0);
}

double MatchOdds::survival(double depth) const {
  double share = 0;
  for (const PatternOdds& pattern : patterns_) share += pattern.survival(depth);
  return share;
}

double MatchOdds::share_with_prime_members(double bits) const {
  double share = 0;
  for (const PatternOdds& pattern : patterns_) share += pattern.match_share(bits);
  return share;
}

double MatchOdds::match_share(double bits) const {
  const double share = share_with_prime_members(bits);
  return room_between_ == 0
             ? share
             : share * std::exp(-std::min(room_between_ / (std::numbers::ln2 * std::max(bits, 2.0)), 60.0));
}

// Integrates by two-point Gauss quadrature, over the upper half of the range, then the upper half of the
// rest, and so on.
double MatchOdds::expected(const Starts& starts) const {
  // Both are scaled down to fit a double.
  const size_t scale = std::max({starts.first.bits(), modulus_.bits(), size_t{512}}) - 512;
  const double first = to_real(starts.first >> scale);
  const double modulus = to_real(modulus_ >> scale);
  const auto share_at = [&](double index) {
    return match_share(std::log2(first + index * modulus + 1) + static_cast<double>(scale));
  };
  const double first_share = match_share(bits_of(starts.first));
  double matches = 0;
  for (double left = static_cast<double>(starts.count); left > 0;) {
    const bool is_last = left * modulus < first || left * first_share < 1e-4 * matches || left <= 1;
    const double width = is_last ? left : left / 2;
    left -= width;
    for (const double place : {0.5 - std::numbers::inv_sqrt3 / 2, 0.5 + std::numbers::inv_sqrt3 / 2})
      matches += width / 2 * share_at(left + place * width);
  }
  return matches;
}

u128 MatchOdds::starts_for(double matches, const Starts& starts) const {
  u128 count = 1;
  for (double expectation = expected({starts.first, 1}); expectation > 0;
       expectation = expected({starts.first, count})) {
    // Matches only get rarer, so each guess falls short.
    const u128 better = count_near(static_cast<double>(count) * matches / expectation, starts.count);
    if (better - std::min(better, count) <= count / 1024) return better;
    count = better;
  }
  return starts.count;
}

double estimate_matches(const IntegerRange& range, const Filter& filter) {
  const Constellation constellation = Constellation::of(filter);
  const Starts starts = constellation.starts_within(checked_size(range.first), checked_size(range.last));
  const MatchOdds odds(constellation);
  if (starts.count != kMax128) return odds.expected(starts);
  // Most of so many starts are of about the size of the last.
  return real_ratio(range.last - range.first, constellation.modulus) *
         odds.match_share(bits_of(range.last) - 1);
}

}  // namespace gpuprimes
