// The first primes are tried a word's worth at a time. All the others are tried at once, by the greatest
// common divisor with their product.
#include "math/primality/small_factors.hpp"

#include <map>
#include <mutex>

#include "core/gmp.hpp"
#include "math/arithmetic/trial_primes.hpp"

namespace gpuprimes {
namespace {

// Below this, the greatest common divisor costs more than the few further primes save.
constexpr uint64_t kLeastFactorBound = 8 * kTrialPrimesBound;
// The product cannot be interrupted, and this one takes a tenth of a second.
constexpr uint64_t kMostFactorBound = uint64_t{1} << 22U;

/// Successive trial primes, as many as fit a word together.
struct PrimeGroup {
  std::span<const Divisor> primes;
  uint64_t product = 1;
  uint64_t inverse = 1;

  // A word that has the same common divisors with the product. From the low end up, each step takes away the
  // multiple that clears a word, so nothing is divided.
  [[nodiscard]] uint64_t folded(std::span<const uint64_t> words) const {
    uint64_t owed = 0;
    for (const uint64_t word : words)
      owed = high_half(u128{(word - owed) * inverse} * product) + (word < owed ? 1 : 0);
    return owed;
  }
};

std::vector<PrimeGroup> group_trial_primes() {
  std::vector<PrimeGroup> groups;
  for (std::span<const Divisor> rest = kTrialPrimes; !rest.empty();) {
    uint64_t product = 1;
    size_t count = 0;
    while (count < rest.size() && high_half(u128{product} * rest[count].prime) == 0)
      product *= rest[count++].prime;
    groups.push_back({rest.first(count), product, inverse_mod_word(product)});
    rest = rest.subspan(count);
  }
  return groups;
}

const mpz_class& product_of_primes_to(uint64_t bound) {
  static std::mutex mutex;
  static std::map<uint64_t, mpz_class> products;
  const std::lock_guard lock(mutex);
  mpz_class& product = products[bound];
  if (product == 0) mpz_primorial_ui(product.get_mpz_t(), checked_u32(bound));
  return product;
}

}  // namespace

bool has_tiny_factor(const Integer& number) {
  ASSERT(is_big(number));
  if (number.word(0) % 2 == 0) return true;
  static const std::vector<PrimeGroup> groups = group_trial_primes();
  return std::ranges::any_of(groups, [words = number.all_words()](const PrimeGroup& group) {
    return std::ranges::any_of(group.primes, [folded = group.folded(words)](const Divisor& prime) {
      return divides(prime, folded);
    });
  });
}

// Trying a prime takes time in proportion to the bits, and a test to their cube. A prime p spares one test in
// p.
uint64_t worthwhile_factor_bound(size_t bits, double test_cost) {
  constexpr double kPerSquareBit = 1.0 / 64;
  const uint64_t bound = saturating_cast(kPerSquareBit * test_cost * static_cast<double>(bits * bits));
  // Powers of two keep the products few.
  return bound < kLeastFactorBound ? 0 : std::bit_floor(std::min(bound, kMostFactorBound));
}

Integer product_of_small_factors(const Integer& number, uint64_t bound) {
  ASSERT(is_big(number) && bound <= kMostFactorBound);
  return from_gmp(gcd(product_of_primes_to(bound), to_gmp(number)));
}

bool has_small_factor(const Integer& number, uint64_t bound) {
  return bound != 0 && product_of_small_factors(number, bound) != 1;
}

}  // namespace gpuprimes
