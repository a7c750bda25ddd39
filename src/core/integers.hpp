// Exact integer helpers, and the project's only use of a 128-bit type.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "gpuprimes/types.hpp"

#ifdef _MSC_VER
#include <intrin.h>
#endif

namespace gpuprimes {

using std::size_t;
using std::uint32_t;
using std::uint64_t;
using std::uint8_t;

inline constexpr uint64_t kMax64 = std::numeric_limits<uint64_t>::max();
inline constexpr uint64_t kMax32 = std::numeric_limits<uint32_t>::max();
inline constexpr uint64_t kKiB = 1024;
inline constexpr uint64_t kMiB = 1024 * kKiB;

inline uint64_t multiply_high(uint64_t a, uint64_t b) {
#ifdef _MSC_VER
  return __umulh(a, b);
#else
  return static_cast<uint64_t>((static_cast<__uint128_t>(a) * b) >> 64U);
#endif
}

inline Uint128& operator+=(Uint128& total, Uint128 addend) {
  total.low += addend.low;
  total.high += addend.high + (total.low < addend.low ? 1 : 0);
  return total;
}

inline uint64_t saturating_add(uint64_t a, uint64_t b) { return a > kMax64 - b ? kMax64 : a + b; }
inline uint64_t saturating_multiply(uint64_t a, uint64_t b) {
  return multiply_high(a, b) != 0 ? kMax64 : a * b;
}
inline uint64_t saturating_cast(double value) {
  return value >= 0x1p64 ? kMax64 : static_cast<uint64_t>(std::max(value, 0.0));
}
constexpr uint64_t divide_up(uint64_t a, uint64_t b) { return a / b + (a % b != 0 ? 1 : 0); }

/// For values that the caller has bounded, on their way into a kernel.
inline uint32_t narrow(uint64_t value) { return static_cast<uint32_t>(value); }

/// How many numbers a range holds; one short for the whole 64-bit range.
inline uint64_t width(Range range) { return saturating_add(range.last - range.first, 1); }

/// The first `count` numbers of a range, or all of it.
inline Range prefix(Range range, uint64_t count) {
  return {range.first, std::min(range.last, saturating_add(range.first, count - 1))};
}

/// Visits a range piece by piece. `visit` is given what remains and returns the last number it took.
template <typename Visit>
void walk(Range range, const Visit& visit) {
  for (uint64_t done = visit(range); done != range.last; done = visit(range)) range.first = done + 1;
}

/// Visits a range in pieces of at most `size` numbers.
template <typename Visit>
void for_each_piece(Range range, uint64_t size, const Visit& visit) {
  walk(range, [&](Range rest) {
    const Range piece = prefix(rest, size);
    visit(piece);
    return piece.last;
  });
}

/// The largest r with r^degree <= n, for a degree of at least 2.
inline uint64_t integer_root(uint64_t n, unsigned degree) {
  const auto fits = [&](uint64_t root) {
    uint64_t rest = n;
    for (unsigned i = 1; i < degree; ++i) rest /= root;
    return root <= rest;
  };
  uint64_t root = static_cast<uint64_t>(std::pow(static_cast<double>(n), 1.0 / degree));
  while (root > 0 && !fits(root)) --root;
  while (fits(root + 1)) ++root;
  return root;
}

inline uint64_t square_root(uint64_t n) { return integer_root(n, 2); }

/// The inverse of an odd number modulo 2^64. Each Newton step doubles the five bits that start right.
constexpr uint64_t inverse_mod_word(uint64_t odd) {
  uint64_t inverse = (3 * odd) ^ 2U;
  for (int step = 0; step < 4; ++step) inverse *= 2 - odd * inverse;
  return inverse;
}

}  // namespace gpuprimes
