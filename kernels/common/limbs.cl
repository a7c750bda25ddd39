// Montgomery arithmetic at any width: modulo an odd n of LIMBS limbs, with R = 2^(LIMB_BITS * LIMBS).
//
// Limbs have 30 bits, lowest first, so a column of products fits 64 bits and no carry flag is needed. And
// since 16 n <= R, nothing is ever compared with n: a product of factors below 4 n is below 2 n.
#pragma once
#include "common/limbs.h"
#include "common/modular.cl"
#include "common/wide.cl"

#if LIMBS < 2 || LIMBS > 5
#error "the host defines LIMBS, from 2 to 5"
#endif

#define LIMB_MASK ((1u << LIMB_BITS) - 1)
#define RADIX_BITS (LIMB_BITS * LIMBS)
// Numbers stay in registers only if all this is inlined and unrolled.
#define LIMB_HELPER static inline __attribute__((always_inline))
// On a CPU a call costs little, and saves more than half of the time that compiling takes.
#if defined(__x86_64__) || defined(__aarch64__)
#define LARGE_LIMB_HELPER static __attribute__((noinline))
#else
#define LARGE_LIMB_HELPER LIMB_HELPER
#endif
#define EACH_LIMB(i) _Pragma("unroll") for (uint i = 0; i < LIMBS; ++i)

// A vector, of which the first LIMBS elements count, since Oclgrind cannot return a struct of this size.
typedef uint8 Number;
typedef union {
  Number number;
  uint limb[8];
} Limbs;

LIMB_HELPER uint limb_of(Number a, uint i) {
  const Limbs limbs = {a};
  return limbs.limb[i];
}

// The last element of a modulus is -1 / n modulo 2^32.
LIMB_HELPER uint minus_inverse_of(Number n) { return n.s7; }

LIMB_HELPER Number to_number(Wide value) {
  Limbs result = {(Number)(0)};
  EACH_LIMB(i) result.limb[i] = (uint)wide_shift_right(value, LIMB_BITS * i).x & LIMB_MASK;
  return result.number;
}

// For a number below 2^128.
LIMB_HELPER Wide to_wide(Number a) {
  Wide value = (Wide)(0);
  EACH_LIMB(i) value |= wide_shift_left((Wide)(limb_of(a, i), 0), LIMB_BITS * i);
  return value;
}

LIMB_HELPER Number to_modulus(Wide odd) {
  Number n = to_number(odd);
  n.s7 = 0 - (uint)inverse_mod_word(odd.x);
  return n;
}

// 2^exponent, which is below R.
LIMB_HELPER Number single_bit(uint exponent) {
  Limbs result = {(Number)(0)};
  EACH_LIMB(i) result.limb[i] = exponent / LIMB_BITS == i ? 1u << exponent % LIMB_BITS : 0;
  return result.number;
}

LIMB_HELPER bool are_equal(Number a, Number b) {
  uint differing = 0;
  EACH_LIMB(i) differing |= limb_of(a, i) ^ limb_of(b, i);
  return differing == 0;
}

// a + b - c, which is below R. If it is negative, so is its last limb.
LIMB_HELPER Number add_and_subtract(Number a, Number b, Number c) {
  Limbs result = {(Number)(0)};
  int carry = 0;
  EACH_LIMB(i) {
    const int sum = as_int(limb_of(a, i) + limb_of(b, i) - limb_of(c, i)) + carry;
    result.limb[i] = i + 1 < LIMBS ? as_uint(sum) & LIMB_MASK : as_uint(sum);
    carry = sum >> LIMB_BITS;
  }
  return result.number;
}

LIMB_HELPER Number add(Number a, Number b) { return add_and_subtract(a, b, (Number)(0)); }

// For a and b below 2 n. The result is below 4 n.
LIMB_HELPER Number subtract(Number a, Number b, Number n) { return add_and_subtract(a, add(n, n), b); }

// The least residue of an a below 2 n.
LIMB_HELPER Number least_residue(Number a, Number n) {
  const Number less = add_and_subtract(a, (Number)(0), n);
  return as_int(limb_of(less, LIMBS - 1)) < 0 ? a : less;
}

LIMB_HELPER ulong multiply_add(uint a, uint b, ulong sum) { return (ulong)a * b + sum; }

// A plain product, which is below R.
LIMB_HELPER Number times_small(Number a, uint small) {
  Limbs result = {(Number)(0)};
  ulong sum = 0;
  EACH_LIMB(i) {
    sum = multiply_add(limb_of(a, i), small, sum >> LIMB_BITS);
    result.limb[i] = (uint)sum & LIMB_MASK;
  }
  return result.number;
}

// Ends a column of a product: each of the first LIMBS adds the multiple of n that clears it, and the others
// make the result. Returns the carry.
LIMB_HELPER ulong end_column(ulong sum, uint column, Number n, uint* multiples, Limbs* result) {
  EACH_LIMB(i) {
    if (i < column && column - i < LIMBS) sum = multiply_add(multiples[i], limb_of(n, column - i), sum);
  }
  if (column < LIMBS) {
    multiples[column] = (uint)sum * minus_inverse_of(n) & LIMB_MASK;
    sum = multiply_add(multiples[column], n.s0, sum);
  } else {
    result->limb[column - LIMBS] = (uint)sum & LIMB_MASK;
  }
  return sum >> LIMB_BITS;
}

// a * b / R modulo n. It is below 2 n if a * b is below R * n.
LARGE_LIMB_HELPER Number multiply(Number a, Number b, Number n) {
  uint multiples[LIMBS];
  Limbs result = {(Number)(0)};
  ulong sum = 0;
#pragma unroll
  for (uint column = 0; column < 2 * LIMBS - 1; ++column) {
    EACH_LIMB(i) {
      if (i <= column && column - i < LIMBS) sum = multiply_add(limb_of(a, i), limb_of(b, column - i), sum);
    }
    sum = end_column(sum, column, n, multiples, &result);
  }
  result.limb[LIMBS - 1] = (uint)sum;
  return result.number;
}

// The same for a * a * 2^shift, where the shift is 0 or 1.
LIMB_HELPER Number square_and_shift(Number a, uint shift, Number n) {
  uint multiples[LIMBS];
  Limbs result = {(Number)(0)};
  ulong sum = 0;
#pragma unroll
  for (uint column = 0; column < 2 * LIMBS - 1; ++column) {
    EACH_LIMB(i) {
      if (2 * i <= column && column - i < LIMBS)
        sum =
            multiply_add(limb_of(a, i), limb_of(a, column - i) << (2 * i == column ? shift : shift + 1), sum);
    }
    sum = end_column(sum, column, n, multiples, &result);
  }
  result.limb[LIMBS - 1] = (uint)sum;
  return result.number;
}

LIMB_HELPER Number square(Number a, Number n) { return square_and_shift(a, 0, n); }

// The plain value of any a, as its least residue.
LIMB_HELPER Number plain_value(Number a, Number n) { return least_residue(multiply(a, single_bit(0), n), n); }

// R modulo n, which stands for 1.
LIMB_HELPER Number one_modulo(Number n) {
  const uint top = wide_bit_length(to_wide(n)) - 1;
  Number one = single_bit(top);
  for (uint bit = top; bit < RADIX_BITS; ++bit) one = least_residue(add(one, one), n);
  return one;
}
