// 64-bit division for quotients below 2^50, several times faster than a GPU's own.
#pragma once
#include "common/division.h"

#ifndef PRECISE_NATIVE_RECIP
#error "the host defines PRECISE_NATIVE_RECIP"
#endif

typedef struct {
  ulong quotient;
  uint remainder;
} Division;

// Within a few units of the last place.
static inline float reciprocal_of_real(float x) {
#if PRECISE_NATIVE_RECIP
  return native_recip(x);
#else
  return 1.0f / x;
#endif
}

static inline float reciprocal_of(uint n) { return reciprocal_of_real((float)n); }

// Two single-precision guesses come within a step or so; the loop makes the result exact whatever their
// precision. Doubles would take one guess, but most GPUs run them slowly or lack them.
static inline Division divide(ulong dividend, uint divisor) {
  const float reciprocal = reciprocal_of(divisor);
  ulong quotient = (ulong)((float)dividend * reciprocal);
  long rest = (long)(dividend - quotient * divisor);
  const int correction = convert_int_rtn((float)rest * reciprocal);
  quotient += (ulong)(long)correction;
  rest -= (long)correction * divisor;
  while ((ulong)rest >= divisor) {
    quotient += rest < 0 ? ULONG_MAX : 1;
    rest += rest < 0 ? (long)divisor : -(long)divisor;
  }
  const Division division = {quotient, (uint)rest};
  return division;
}

// For a divisor that serves many times. `reciprocal` is ULONG_MAX / divisor.
static inline ulong quotient_by(ulong n, ulong divisor, ulong reciprocal) {
  const ulong guess = mul_hi(n, reciprocal);
  return guess + (n - guess * divisor >= divisor);
}

// The remainder of a dividend of up to 78 bits, which is about `real`, by a divisor from 2^16 on. The first
// guess leaves a rest that the dividend's low word alone decides.
static inline ulong remainder_of_wide(ulong low, float real, ulong divisor) {
  const float reciprocal = reciprocal_of_real((float)divisor);
  long rest = (long)(low - (ulong)(real * reciprocal) * divisor);
  do {
    const int correction = convert_int_sat_rtn((float)rest * reciprocal);
    rest -= (long)divisor * (correction == 0 && rest >= (long)divisor ? 1 : correction);
  } while ((ulong)rest >= divisor);
  return (ulong)rest;
}
