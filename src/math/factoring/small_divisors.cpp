#include "math/factoring/small_divisors.hpp"

#include <array>

#include "core/instruction_sets.hpp"
#include "math/arithmetic/division.hpp"
#include "math/arithmetic/montgomery.hpp"
#include "math/arithmetic/trial_primes.hpp"
#include "math/primality/nearest.hpp"
#include "math/primality/prime_table.hpp"

namespace gpuprimes {
namespace {

constexpr size_t kRowSize = 32;

// Primes that vectors try at once. Multiplying by a prime's inverse modulo 2^32 turns its multiples into
// their quotients, and so every other number into something larger.
struct alignas(64) Row {
  std::array<uint32_t, kRowSize> primes;
  std::array<uint32_t, kRowSize> inverses;
  std::array<uint32_t, kRowSize> largest_quotients;
};

constexpr std::array<Row, 18> kRows = [] {
  std::array<Row, 18> rows{};
  for (uint32_t count = 0, n = 3; count < rows.size() * kRowSize; n += 2) {
    uint32_t divisor = 3;
    while (divisor * divisor <= n && n % divisor != 0) divisor += 2;
    if (divisor * divisor <= n) continue;
    Row& row = rows[count / kRowSize];
    const size_t place = count++ % kRowSize;
    row.primes[place] = n;
    row.inverses[place] = static_cast<uint32_t>(inverse_mod_word(n));
    row.largest_quotients[place] = static_cast<uint32_t>(kMax32 / n);
  }
  return rows;
}();

constexpr std::array<uint32_t, kRowSize> kPlaceBits = [] {
  std::array<uint32_t, kRowSize> bits{};
  for (size_t place = 0; place < kRowSize; ++place) bits[place] = 1U << place;
  return bits;
}();

// A bit for each prime that divides n.
uint32_t divisors_in(const Row& row, uint32_t n) {
  uint32_t places = 0;
  for (size_t i = 0; i < kRowSize; ++i)
    places |= kPlaceBits[i] & (0 - static_cast<uint32_t>(n * row.inverses[i] <= row.largest_quotients[i]));
  return places;
}

struct alignas(64) RealRow {
  std::array<double, kRowSize> primes;
  std::array<double, kRowSize> reciprocals;
};

// The odd primes up to `last`, which fill whole rows or are left out.
std::vector<RealRow> real_rows_to(uint64_t last) {
  std::vector<RealRow> rows;
  RealRow row{};
  for (uint64_t n = 3, place = 0; n <= last; n = word_prime_above(n), place = (place + 1) % kRowSize) {
    row.primes[place] = static_cast<double>(n);
    row.reciprocals[place] = 1 / row.primes[place];
    if (place + 1 == kRowSize) rows.push_back(row);
  }
  return rows;
}

uint32_t divisors_in(const RealRow& row, double n) {
  uint64_t places = 0;
  for (size_t i = 0; i < kRowSize; ++i) {
    const double quotient = nearest_whole(n * row.reciprocals[i]);
    places |= uint64_t{kPlaceBits[i]} & (0 - static_cast<uint64_t>(quotient * row.primes[i] == n));
  }
  return static_cast<uint32_t>(places);
}

}  // namespace

uint64_t take_trial_primes(uint64_t n, std::vector<uint64_t>& factors) {
  const auto take = [&](const Divisor& divisor) {
    for (; divides(divisor, n); n *= divisor.inverse) factors.push_back(divisor.prime);
  };
  size_t tried = 0;
  if (n < kFirstInexact) {
    static const std::vector<RealRow> rows = real_rows_to(kTrialPrimesBound);
    with_best_instructions([&] {
      for (; tried < rows.size() * kRowSize && n > kMax32; tried += kRowSize) {
        for (uint32_t places = divisors_in(rows[tried / kRowSize], static_cast<double>(n)); places != 0;
             places &= places - 1)
          take(kTrialPrimes[tried + static_cast<size_t>(std::countr_zero(places))]);
      }
    });
  }
  for (; tried < kTrialPrimes.size() && n > kMax32; ++tried) take(kTrialPrimes[tried]);
  return n;
}

uint64_t medium_divisor(uint64_t composite) {
  if (composite >= kFirstInexact) return 1;
  static const std::vector<RealRow> rows = real_rows_to(40'000);
  const size_t first = kTrialPrimes.size() / kRowSize;
  const size_t end = composite >> 42U == 0 ? rows.size() : rows.size() / 4;
  return with_best_instructions([&]() -> uint64_t {
    for (const RealRow& row : std::span(rows).subspan(first, end - first)) {
      if (const uint32_t places = divisors_in(row, static_cast<double>(composite)))
        return static_cast<uint64_t>(row.primes[static_cast<size_t>(std::countr_zero(places))]);
    }
    return 1;
  });
}

uint32_t take_small_factors(uint32_t n, std::vector<uint64_t>& factors) {
  return with_best_instructions([n, &factors] {
    uint32_t rest = n;
    for (const Row& row : kRows) {
      for (uint32_t places = divisors_in(row, rest); places != 0; places &= places - 1) {
        const size_t i = static_cast<size_t>(std::countr_zero(places));
        for (; rest * row.inverses[i] <= row.largest_quotients[i]; rest *= row.inverses[i])
          factors.push_back(row.primes[i]);
      }
      // Neither 1 nor a prime can be predicted, so they share a branch.
      if (rest < kTableEnd ? opaque(uint64_t{rest == 1} | uint64_t{is_prime_by_table(rest)}) != 0
                           : rest <= row.primes.back() * row.primes.back()) {
        if (rest != 1) factors.push_back(rest);
        return 1U;
      }
    }
    return rest;
  });
}

}  // namespace gpuprimes
