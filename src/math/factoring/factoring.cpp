#include "math/factoring/factoring.hpp"

#include <cmath>

#include "math/arithmetic/roots.hpp"
#include "math/arithmetic/trial_primes.hpp"
#include "math/factoring/quadratic_sieve.hpp"
#include "math/factoring/small_divisors.hpp"
#include "math/primality/primality.hpp"
#include "math/primality/wide_primality.hpp"

namespace gpuprimes {
namespace {

uint64_t proper_divisor(uint64_t composite, CurveHistory& history) {
  // Curves seldom tell a prime from its square.
  const uint64_t root = square_root(composite);
  if (root * root == composite) return root;
  uint64_t divisor = history.curves() == 0 ? medium_divisor(composite) : 1;
  while (divisor == 1) divisor = try_curves(composite, history);
  return divisor;
}

// For a number that no trial prime divides. They come in any order.
void append_large_factors(uint64_t n, CurveHistory history, std::vector<uint64_t>& factors) {
  while (n >= kTrialPrimesBound * kTrialPrimesBound && !is_prime_candidate(n)) {
    const uint64_t divisor = proper_divisor(n, history);
    append_large_factors(divisor, {}, factors);
    n /= divisor;
  }
  factors.push_back(n);
}

}  // namespace

void append_factors(uint64_t n, std::vector<uint64_t>& factors) {
  if (n == 0) return;
  // Writing too many twos and dropping the rest is faster than a loop whose end cannot be predicted.
  const int twos = std::countr_zero(n);
  const size_t after_twos = factors.size() + static_cast<size_t>(twos);
  for (int written = 0; written < std::max(twos, 6); ++written) factors.push_back(2);
  factors.erase(factors.begin() + static_cast<std::ptrdiff_t>(after_twos), factors.end());
  n >>= twos;
  if (n > kMax32) n = take_trial_primes(n, factors);
  if (n <= kMax32) {
    n = take_small_factors(static_cast<uint32_t>(n), factors);
    if (n == 1) return;
  }
  const std::ptrdiff_t small_factors = std::ssize(factors);
  append_large_factors(n, {}, factors);
  std::sort(factors.begin() + small_factors, factors.end());
}

PartialFactorization::PartialFactorization(u128 n) : rest_(n) {
  ASSERT(n != 0);
  primes_.reserve(16);
  for (; rest_ % 2 == 0; rest_ /= 2) primes_.push_back(2);
  for (const Divisor& divisor : kTrialPrimes) {
    for (; divides_wide(divisor, rest_); rest_ = exact_quotient(rest_, divisor))
      primes_.push_back(divisor.prime);
  }
  finish_if_narrow();
}

void PartialFactorization::finish_if_narrow() {
  if (rest_ > kMax64 || rest_ == 1) return;
  append_large_factors(low_half(rest_), history_, primes_);
  rest_ = 1;
}

u128 PartialFactorization::look_for_divisor() {
  const uint64_t root = wide_square_root(rest_);
  if (u128{root} * root == rest_) return root;
  // Curves get about a third of the time that the sieve would take, and all that is left if it fails.
  const double effort_before_sieving = 130 * std::exp2((bit_length(rest_) - 64) / 12.0);
  if (sieved_ == rest_ || static_cast<double>(history_.effort()) < effort_before_sieving)
    return try_curves(rest_, history_);
  sieved_ = rest_;
  return divisor_by_sieving(rest_);
}

bool PartialFactorization::try_to_split() {
  ASSERT(rest_ > kMax64);
  const u128 divisor = look_for_divisor();
  if (divisor == 1) return false;
  const size_t earlier = primes_.size();
  const u128 smaller = std::min(divisor, rest_ / divisor);
  append_large_factors(low_half(smaller), {}, primes_);
  rest_ /= smaller;
  for (size_t i = earlier; i < primes_.size(); ++i) {
    if (rest_ % primes_[i] != 0) continue;
    rest_ /= primes_[i];
    primes_.push_back(primes_[i]);
  }
  finish_if_narrow();
  return true;
}

void append_wide_factors(u128 n, std::vector<Uint128>& factors, const StopCheck& check_stop) {
  PartialFactorization found(n);
  for (uint64_t failures = 0; found.rest() != 1 && !is_wide_prime(found.rest());) {
    while (!found.try_to_split()) {
      // The first curves take hardly longer than asking whether to stop, so they do not ask.
      if (++failures > 2) check_stop();
    }
  }
  const std::ptrdiff_t first = std::ssize(factors);
  for (const uint64_t prime : found.primes()) factors.push_back({prime, 0});
  std::ranges::sort(factors.begin() + first, factors.end(), {}, &Uint128::low);
  if (found.rest() != 1) factors.push_back(to_public(found.rest()));
}

}  // namespace gpuprimes
