// Miller-Rabin with the bases of primality.h.
// The steps are apart so that a kernel can regroup the survivors between them. All take an odd n > 1.
#pragma once
#include "common/half_powers.cl"
#include "common/primality.h"

__constant uint kFurtherBases[6] = {FURTHER_BASES};

// `power` is the base raised to the odd part of n - 1.
static inline bool reaches_minus_one(Ring ring, ulong one, ulong power) {
  if (power == one) return true;
  for (uint twos = trailing_zeros(ring.modulus - 1); twos > 1 && power != ring.modulus - one; --twos) {
    power = ring_multiply(ring, power, power);
  }
  return power == ring.modulus - one;
}

static inline bool any_word_passes_base_two(ulong n) {
  const Ring ring = make_ring(n);
  const ulong one = ring_one(ring);
  const ulong exponent = (n - 1) >> trailing_zeros(n - 1);
  ulong power = one;
  for (int bit = 63 - (int)clz(exponent); bit >= 0; --bit) {
    power = ring_multiply(ring, power, power);
    if ((exponent >> bit) & 1) power = ring_add(ring, power, power);
  }
  return reaches_minus_one(ring, one, power);
}

// The base 1 / 2 passes just what 2 does.
static inline bool passes_base_two(ulong n) {
  const uint twos = trailing_zeros(n - 1);
  if (n >= FIRST_CRAMPED || n >> twos == 1) return any_word_passes_base_two(n);
  const Ring ring = make_ring(n);
  HalfPower so_far = start_half_power(n - 1, twos);
  // Most numbers have few twos, so with this neighbouring work-items stay in step.
  while (so_far.left > max(twos, 4u)) so_far = take_next_bit(ring, so_far);
  for (bool passes = false;; so_far = take_next_bit(ring, so_far)) {
    const long plain = plain_power(ring, so_far.power);
    passes |= (plain == -1 && so_far.left <= twos) || (plain == 1 && so_far.left == twos);
    if (so_far.left == 1) return passes;
  }
}

// Whether 2^((n - 1) / 2) is 1 or -1, for an n from 64 to below FIRST_CRAMPED.
static inline bool passes_euler_test(ulong n) {
  const Ring ring = make_ring(n);
  HalfPower so_far = start_half_power(n - 1, 1);
  while (so_far.left > 1) so_far = take_next_bit(ring, so_far);
  return abs(plain_power(ring, so_far.power)) == 1;
}

static inline bool passes_further_bases(ulong n) {
  const Ring ring = make_ring(n);
  const ulong one = ring_one(ring);
  const ulong exponent = (n - 1) >> trailing_zeros(n - 1);
  // 2^64 in the ring's form: multiplying by it brings a plain number into the form.
  ulong radix = ring_add(ring, one, one);
  for (int squaring = 0; squaring < 6; ++squaring) radix = ring_multiply(ring, radix, radix);

  for (uint i = 0; i < 6; ++i) {
    const ulong base = ring_multiply(ring, kFurtherBases[i], radix);
    if (base == 0) continue;  // a base that n divides says nothing
    ulong power = base;
    for (int bit = 62 - (int)clz(exponent); bit >= 0; --bit) {
      power = ring_multiply(ring, power, power);
      if ((exponent >> bit) & 1) power = ring_multiply(ring, power, base);
    }
    if (!reaches_minus_one(ring, one, power)) return false;
  }
  return true;
}

static inline bool is_odd_prime(ulong n) { return passes_base_two(n) && passes_further_bases(n); }
