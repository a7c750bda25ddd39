#include "math/match_estimate.hpp"

#include <bitset>
#include <cmath>

#include "math/primality.hpp"

namespace gpuprimes {
namespace {

// The share of all numbers that start a match, where one in `spacing` is prime.
double density(const Pattern& pattern, u128 modulus, u128 residue, double spacing) {
  constexpr uint64_t kPrimesBelow = 512;
  if (has_member_sharing_factor(pattern, modulus, residue)) return 0;
  const double members = static_cast<double>(pattern.size());
  double logarithm = -members * std::log(spacing) - std::log(static_cast<double>(modulus));
  for (uint64_t prime = 2; prime < kPrimesBelow; ++prime) {
    if (!is_prime(prime)) continue;
    std::bitset<kPrimesBelow> struck;
    if (modulus % prime != 0) {
      for (const uint32_t offset : pattern) struck.set(offset % prime);
    }
    if (struck.count() == prime) return 0;
    const double share = 1 / static_cast<double>(prime);
    logarithm += std::log1p(-share * static_cast<double>(struck.count())) - members * std::log1p(-share);
  }
  // The conjecture is far too high for a long pattern among small numbers.
  return std::exp(std::min(logarithm, 0.0));
}

}  // namespace

double estimate_matches(u128 first, u128 last, const std::vector<Pattern>& patterns, u128 modulus,
                        u128 residue) {
  if (first > last || residue >= modulus) return 0;
  const double width = static_cast<double>(last - first) + 1;
  const double spacing = std::log(static_cast<double>(first) + width / 2 + 8);
  double matches = 0;
  for (const Pattern& pattern : patterns) matches += width * density(pattern, modulus, residue, spacing);
  return matches;
}

}  // namespace gpuprimes
