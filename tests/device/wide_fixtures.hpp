// Answers about 128-bit numbers from GMP, and a WideEngine's in the same form.
#pragma once

#include <fmt/format.h>

#include "core/integers.hpp"
#include "fixtures.hpp"

namespace gpuprimes::test {

using Numbers128 = std::vector<u128>;

inline u128 from_digits(std::string_view digits) {
  u128 n = 0;
  for (const char digit : digits) n = 10 * n + static_cast<unsigned>(digit - '0');
  return n;
}

struct Big {
  explicit Big(u128 n) {
    mpz_init(value);
    mpz_import(value, 1, -1, sizeof n, 0, 0, &n);
  }
  Big(const Big&) = delete;
  Big& operator=(const Big&) = delete;
  ~Big() { mpz_clear(value); }
  mpz_t value;
};

struct Window {
  u128 first;
  u128 last;
  operator WideRange() const { return {to_public(first), to_public(last)}; }
  [[nodiscard]] std::string text() const { return fmt::format("{}..{}", first, last); }
};

inline Numbers128 gmp_primes(Window window) {
  Numbers128 primes;
  for (u128 n = window.first;; ++n) {
    if ((n % 2 == 1 || n == 2) && mpz_probab_prime_p(Big(n).value, 1) != 0) primes.push_back(n);
    if (n == window.last) return primes;
  }
}

inline std::vector<WideGap> gaps_between(const Numbers128& primes, uint64_t at_least) {
  std::vector<WideGap> gaps;
  for (size_t i = 1; i < primes.size(); ++i) {
    if (primes[i] - primes[i - 1] >= at_least)
      gaps.push_back({to_public(primes[i - 1]), to_public(primes[i])});
  }
  return gaps;
}

inline Numbers128 wide_list(WideEngine wide, Window window, const WideFilter& filter = {},
                            uint64_t limit = kNoLimit) {
  Numbers128 numbers;
  const auto keep = [&](std::span<const Uint128> more) {
    for (const Uint128 n : more) numbers.push_back(from_public(n));
  };
  wide.list(window, keep, filter, limit);
  return numbers;
}

inline std::vector<WideGap> wide_gaps(WideEngine wide, Window window, uint64_t at_least,
                                      uint64_t limit = kNoLimit) {
  std::vector<WideGap> gaps;
  wide.gaps(
      window, at_least,
      [&](std::span<const WideGap> more) { gaps.insert(gaps.end(), more.begin(), more.end()); }, limit);
  return gaps;
}

inline std::vector<WideGap> wide_records(WideEngine wide, Window window, uint64_t limit = kNoLimit) {
  std::vector<WideGap> gaps;
  wide.record_gaps(
      window, [&](std::span<const WideGap> more) { gaps.insert(gaps.end(), more.begin(), more.end()); },
      limit);
  return gaps;
}

inline void expect_gaps_agree(WideEngine wide, Window window, const Numbers128& primes) {
  EXPECT_TRUE(wide_gaps(wide, window, 90) == gaps_between(primes, 90));
  std::vector<WideGap> records;
  std::map<uint64_t, WideGapCount> by_size;
  for (const WideGap& gap : gaps_between(primes, 0)) {
    const uint64_t size = gap.upper.low - gap.lower.low;
    if (by_size.empty() || size > by_size.rbegin()->first) records.push_back(gap);
    ++by_size.try_emplace(size, WideGapCount{size, 0, gap.lower}).first->second.count;
  }
  std::vector<WideGapCount> histogram;
  histogram.reserve(by_size.size());
  for (const auto& [size, row] : by_size) histogram.push_back(row);
  EXPECT_TRUE(wide_records(wide, window) == records);
  EXPECT_TRUE(wide.gap_histogram(window) == histogram);
}

}  // namespace gpuprimes::test
