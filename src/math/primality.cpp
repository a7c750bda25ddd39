#include "math/primality.hpp"

#include <array>
#include <bit>
#include <numeric>
#include <span>

#include "common/division.h"
#include "common/primality.h"
#include "math/montgomery.hpp"
#include "math/roots.hpp"
#include "math/small_divisors.hpp"
#include "math/strong_test.hpp"

namespace gpuprimes {
namespace {

constexpr std::array<uint64_t, 6> kFurtherBases = {FURTHER_BASES};
// With base 2, Gerhard Jaeschke's set: the least composite that passes all three is above 2^32.
constexpr std::array<uint64_t, 2> kFurtherBasesFor32Bits = {7, 61};

// Rho would find a factor below this more slowly than trying each prime does.
constexpr uint64_t kTrialBound = 1024;
// So many odd primes are tried before a primality test.
constexpr size_t kTriedBeforeTest = 53;

constexpr std::array<Divisor, 171> kOddPrimes = [] {
  std::array<Divisor, 171> primes{};
  size_t count = 0;
  for (uint64_t n = 3; n < kTrialBound; n += 2) {
    const auto divides_n = [n](const Divisor& earlier) { return n % earlier.prime == 0; };
    if (std::ranges::none_of(std::span(primes).first(count), divides_n))
      primes.at(count++) = {n, inverse_mod_word(n)};
  }
  return primes;
}();
static_assert(kOddPrimes.back().prime != 0);

// n times the inverse is the true quotient unless multiplying back wraps.
bool divides(const Divisor& divisor, uint64_t n) {
  return high_half(u128{n * divisor.inverse} * divisor.prime) == 0;
}

bool passes_all_bases(uint64_t n) {
  const Montgomery ring(n);
  return passes_base_two(ring) &&
         (n <= kMax32 ? passes_bases(ring, kFurtherBasesFor32Bits) : passes_bases(ring, kFurtherBases));
}

// Pollard's rho with Brent's cycle search on v -> v^2 + increment. Returns n if the walk fails.
uint64_t rho_divisor(uint64_t n, uint64_t increment) {
  constexpr uint64_t kStepsPerGcd = 128;
  const Montgomery ring(n);
  const auto advance = [&](uint64_t value) { return ring.multiply_add(value, value, increment); };
  uint64_t walker = 2;
  for (uint64_t length = 16;; length *= 2) {
    const uint64_t anchor = walker;
    for (uint64_t taken = 0; taken < length; taken += kStepsPerGcd) {
      uint64_t replay = walker;
      uint64_t product = 1;
      for (uint64_t step = 0; step < std::min(length, kStepsPerGcd); ++step) {
        walker = advance(walker);
        product = ring.multiply(product, ring.subtract(walker, anchor));
      }
      if (std::gcd(product, n) == 1) continue;
      // The batch may have met several factors at once, so find the step that met the first.
      uint64_t divisor = 1;
      while (divisor == 1) {
        replay = advance(replay);
        divisor = std::gcd(ring.subtract(replay, anchor), n);
      }
      return divisor;
    }
  }
}

uint64_t proper_divisor(uint64_t composite) {
  const uint64_t root = square_root(composite);
  if (root * root == composite) return root;
  for (uint64_t increment = 1; increment < 32; ++increment) {
    const uint64_t divisor = rho_divisor(composite, increment);
    if (divisor != composite) return divisor;
  }
  // Nothing proves that some walk succeeds; this does end.
  uint64_t divisor = kTrialBound + 1;
  while (composite % divisor != 0) divisor += 2;
  return divisor;
}

void append_large_factors(uint64_t n, std::vector<uint64_t>& factors) {
  if (n < kTrialBound * kTrialBound || passes_all_bases(n)) {
    factors.push_back(n);
    return;
  }
  const uint64_t divisor = proper_divisor(n);
  append_large_factors(divisor, factors);
  append_large_factors(n / divisor, factors);
}

}  // namespace

bool is_prime(uint64_t n) {
  if (n < 2 || n % 2 == 0) return n == 2;
  for (const Divisor& divisor : std::span(kOddPrimes).first(kTriedBeforeTest)) {
    if (divides(divisor, n)) return n == divisor.prime;
  }
  if (n < kOddPrimes[kTriedBeforeTest].prime * kOddPrimes[kTriedBeforeTest].prime) return true;
  return passes_all_bases(n);
}

void append_factors(uint64_t n, std::vector<uint64_t>& factors) {
  if (n == 0) return;
  for (; n % 2 == 0; n /= 2) factors.push_back(2);
  for (const Divisor& divisor : kOddPrimes) {
    if (n <= kMax32) break;
    for (; divides(divisor, n); n *= divisor.inverse) factors.push_back(divisor.prime);
  }
  if (n <= kMax32) {
    n = take_small_factors(static_cast<uint32_t>(n), factors);
    if (n == 1) return;
  }
  const std::ptrdiff_t small_factors = std::ssize(factors);
  append_large_factors(n, factors);
  std::sort(factors.begin() + small_factors, factors.end());
}

}  // namespace gpuprimes
