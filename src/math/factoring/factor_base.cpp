#include "math/factoring/factor_base.hpp"

#include <bitset>
#include <optional>

#include "math/arithmetic/division.hpp"
#include "math/arithmetic/trial_primes.hpp"
#include "math/primality/nearest.hpp"

namespace gpuprimes {
namespace {

// Knuth and Schroeppel's multiplier: the k that makes the values most divisible by small primes, allowing for
// how much larger it makes them.
uint32_t best_multiplier(const mpz_class& n) {
  constexpr std::array<uint32_t, 24> kMultipliers = {1,  3,  5,  7,  11, 13, 15, 17, 19, 21, 23, 29,
                                                     31, 33, 35, 37, 39, 41, 43, 47, 51, 53, 55, 57};
  std::array<double, kMultipliers.size()> gains{};
  for (size_t i = 0; i < gains.size(); ++i) {
    const uint64_t eighth = mpz_getlimbn(n.get_mpz_t(), 0) * kMultipliers[i] % 8;
    gains[i] = (eighth == 1 ? 2 : eighth == 5 ? 1 : 0.5) - std::log2(kMultipliers[i]) / 2;
  }
  for (const Divisor& divisor : std::span(kTrialPrimes).first(30)) {
    const uint32_t prime = checked_u32(divisor.prime);
    std::bitset<128> squares;
    for (uint32_t root = 1; 2 * root < prime; ++root) squares.set(root * root % prime);
    const uint32_t residue = checked_u32(mpz_fdiv_ui(n.get_mpz_t(), prime));
    const double each_root = std::log2(prime) / (prime - 1);
    for (size_t i = 0; i < gains.size(); ++i) {
      const uint32_t product = residue * kMultipliers[i] % prime;
      gains[i] += each_root * (product == 0 ? 1 : squares[product] ? 2 : 0);
    }
  }
  return kMultipliers[static_cast<size_t>(std::ranges::max_element(gains) - gains.begin())];
}

// Tonelli and Shanks's method. The square of `root` is always the residue times `error`, whose order is a
// power of two and falls in each round.
std::optional<uint64_t> square_root_modulo(uint64_t residue, uint64_t prime) {
  if (residue == 0) return 0;
  const Modulus modulus(prime);
  const auto times = [&](uint64_t one, uint64_t other) { return modulus.residue_of(one * other); };
  const auto squarings_to_one = [&](uint64_t value) {
    int count = 0;
    for (; value != 1; ++count) value = times(value, value);
    return count;
  };
  int twos = std::countr_zero(prime - 1);
  const uint64_t odd = prime >> twos;
  const uint64_t half_power = small_power(residue, odd / 2, prime);
  uint64_t root = times(residue, half_power);
  uint64_t error = times(root, half_power);
  if (error == 1) return root;
  if (squarings_to_one(error) == twos) return std::nullopt;
  uint64_t generator = 1;
  for (uint64_t base = 2; squarings_to_one(generator) != twos; ++base)
    generator = small_power(base, odd, prime);
  while (error != 1) {
    for (const int order = squarings_to_one(error); twos > order + 1; --twos)
      generator = times(generator, generator);
    root = times(root, generator);
    error = times(error, times(generator, generator));
  }
  return root;
}

}  // namespace

uint64_t small_power(uint64_t base, uint64_t exponent, uint64_t modulus) {
  const Modulus by(modulus);
  uint64_t power = 1;
  for (; exponent != 0; exponent /= 2, base = by.residue_of(base * base))
    power = by.residue_of(power * (1 + (base - 1) * (exponent % 2)));
  return power;
}

FactorBase::FactorBase(const mpz_class& number)
    : n(number), bits(mpz_sizeinbase(n.get_mpz_t(), 2)), multiple(number * best_multiplier(number)) {
  const size_t wanted = size_for(bits);
  for (uint32_t prime = 3; size() < wanted; prime = checked_u32(word_prime_above(prime))) {
    const std::optional<uint64_t> root = square_root_modulo(mpz_fdiv_ui(multiple.get_mpz_t(), prime), prime);
    if (!root) continue;
    primes.push_back(prime);
    roots.push_back(checked_u32(*root));
    inverses.push_back(static_cast<uint32_t>(inverse_mod_word(prime)));
    largest_quotients.push_back(static_cast<uint32_t>(kMax32) / prime);
  }
  ASSERT(primes.back() < 1U << 26U);
}

size_t FactorBase::size_for(size_t bits) {
  const double length = static_cast<double>(bits);
  // It grows more slowly once its primes miss most of the sieve.
  const double size = std::min(48 * std::exp2((length - 64) / 19), 6800 * std::exp2((length - 200) / 28));
  return std::min<uint64_t>(divide_up(saturating_cast(size), PrimeStrip::kLength) * PrimeStrip::kLength,
                            kMostPrimes);
}

uint32_t FactorBase::own_divisor() const {
  for (size_t place = kFirstOdd; place < size(); ++place) {
    if (roots[place] == 0 && mpz_divisible_ui_p(n.get_mpz_t(), primes[place]) != 0) return primes[place];
  }
  return 1;
}

size_t FactorBase::place_near(double prime) const {
  return static_cast<size_t>(std::lower_bound(primes.begin() + kFirstOdd, primes.end() - 1, prime) -
                             primes.begin());
}

}  // namespace gpuprimes
