// Powers of 1 / 2 modulo an odd word n below FIRST_CRAMPED, in Montgomery's form. There the first of them is
// a single bit, so they need no remainder of 2^64.
//
// A power is signed, and is never compared with n. Its square is within n / 2 of the true quotient by 2^64,
// so even with doublings it stays below 1.6 n in size, or below what it started from.
#pragma once
#include "common/modular.cl"

#ifndef SHORT_MULTIPLIER
#error "the host defines SHORT_MULTIPLIER"
#endif

#define FIRST_CRAMPED (ULONG_MAX / 9)

#if SHORT_MULTIPLIER

// Its low half and its high one, both signed. Then no sum of products below passes 63 bits.
static inline int2 halves_of(long x) { return (int2)((int)x, (int)(x >> 32) + (int)((uint)x >> 31)); }

// NVIDIA's compiler makes three multiplications of the plain form.
static inline long with_product(long sum, int a, int b) {
#ifdef __NV_CL_C_VERSION
  __asm__("mad.wide.s32 %0, %1, %2, %0;" : "+l"(sum) : "r"(a), "r"(b));
  return sum;
#else
  return sum + (long)a * b;
#endif
}

// (sum + a * b * 2^32) / 2^32 modulo n.
static inline long shed_half(Ring ring, long sum, int a, int b) {
  const int2 n = halves_of(as_long(ring.modulus));
  const int multiple = as_int((uint)sum * (0 - (uint)ring.inverse));
  return with_product(with_product(with_product(sum, multiple, n.x) >> 32, a, b), multiple, n.y);
}

static inline long signed_square(Ring ring, long power) {
  const int2 x = halves_of(power);
  return shed_half(ring, shed_half(ring, with_product(0, x.x, x.x), x.x, 2 * x.y), x.y, x.y);
}

// At most n / 2 + 1 in size.
static inline long plain_power(Ring ring, long power) {
  return shed_half(ring, shed_half(ring, power, 0, 0), 0, 0);
}

#else

static inline long shed_word(Ring ring, long high, ulong low) {
  return high - mul_hi(as_long(low * ring.inverse), as_long(ring.modulus));
}

static inline long signed_square(Ring ring, long power) {
  return shed_word(ring, mul_hi(power, power), as_ulong(power) * as_ulong(power));
}

static inline long plain_power(Ring ring, long power) {
  return shed_word(ring, power >> 63, as_ulong(power));
}

#endif

// A power whose exponent is known from some bit on. `bits` are the rest of its negative, from the top.
typedef struct {
  long power;
  ulong bits;
  uint left;
} HalfPower;

// Leaves `fewest_left` bits at least. The exponent is even and below 2^62, and is at least 2 without those
// bits, or 3 if it is to be squared.
static inline HalfPower start_half_power(ulong exponent, uint fewest_left) {
  const uint left = max(sub_sat(58u, (uint)clz(exponent)), fewest_left);
  const HalfPower first = {1L << (64 + (-as_long(exponent) >> left)), (0 - exponent) << 1 << (63 - left),
                           left};
  return first;
}

static inline HalfPower take_next_bit(Ring ring, HalfPower so_far) {
  const HalfPower next = {as_long(as_ulong(signed_square(ring, so_far.power)) << (so_far.bits >> 63)),
                          2 * so_far.bits, so_far.left - 1};
  return next;
}
