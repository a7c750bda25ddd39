// The primes that the quadratic sieve factors its values into.
#pragma once

#include <array>
#include <vector>

#include "core/gmp.hpp"
#include "core/integers.hpp"
#include "math/arithmetic/division.hpp"

namespace gpuprimes {

/// Arithmetic modulo many primes at once, in doubles, which vectorise. A residue is less than its prime in
/// size, and may be negative. Products are exact, since the primes are below 2^26.
class PrimeStrip {
 public:
  static constexpr size_t kLength = 32;
  using Residues = std::array<double, kLength>;

  explicit PrimeStrip(const uint32_t* primes) {
    for (size_t i = 0; i < kLength; ++i) {
      primes_[i] = static_cast<int32_t>(primes[i]);
      reciprocals_[i] = 1 / primes_[i];
    }
  }

  [[nodiscard]] static Residues all(double value) {
    Residues values;
    values.fill(value);
    return values;
  }

  [[nodiscard]] Residues times(const Residues& one, const Residues& other) const {
    Residues products;
    for (size_t i = 0; i < kLength; ++i) products[i] = reduced(one[i] * other[i], i);
    return products;
  }

  /// By Fermat's little theorem. It is 0 for 0.
  [[nodiscard]] Residues inverse(const Residues& values) const {
    Residues powers = all(1);
    for (int bit = bit_length(static_cast<uint32_t>(primes_.back())) - 1; bit >= 0; --bit) {
      for (size_t i = 0; i < kLength; ++i) {
        const double is_set = (static_cast<int32_t>(primes_[i]) - 2) >> bit & 1;
        powers[i] = reduced(reduced(powers[i] * powers[i], i) * (1 + is_set * (values[i] - 1)), i);
      }
    }
    return powers;
  }

  /// Stores the least residues that are not negative. The values may be sums of a few residues.
  void store(const Residues& values, uint32_t* stored) const {
    for (size_t i = 0; i < kLength; ++i) {
      const int32_t rest = static_cast<int32_t>(reduced(values[i], i));
      stored[i] = static_cast<uint32_t>(rest + (rest >> 31 & static_cast<int32_t>(primes_[i])));
    }
  }

 private:
  [[nodiscard]] double reduced(double value, size_t index) const {
    return value - nearest_whole(value * reciprocals_[index]) * primes_[index];
  }

  Residues primes_;
  Residues reciprocals_;
};

/// -1 (as 1), 2, and the odd primes modulo which k n is a square, by their places. The multiplier k is small.
/// Checkpoints hold such places, so the base for a number never changes.
struct FactorBase {
  static constexpr size_t kFirstOdd = 2;
  /// Places have 16 bits.
  static constexpr size_t kMostPrimes = 65'536;

  /// For an odd n above 2^64.
  explicit FactorBase(const mpz_class& number);

  /// For an n of so many bits. It is a whole number of strips.
  [[nodiscard]] static size_t size_for(size_t bits);
  [[nodiscard]] size_t size() const { return primes.size(); }
  [[nodiscard]] size_t place_near(double prime) const;
  /// One of its primes that divides n, or 1. Relations cannot tell such primes apart.
  [[nodiscard]] uint32_t own_divisor() const;

  mpz_class n;
  size_t bits;
  mpz_class multiple;  ///< k n
  std::vector<uint32_t> primes = {1, 2};
  std::vector<uint32_t> roots = {0, 0};  ///< Of k n.
  /// Modulo 2^32, which test for a factor as in small_divisors.cpp.
  std::vector<uint32_t> inverses = {1, 1};
  std::vector<uint32_t> largest_quotients = {0, 0};
};

/// For a modulus below 2^32.
uint64_t small_power(uint64_t base, uint64_t exponent, uint64_t modulus);

}  // namespace gpuprimes
