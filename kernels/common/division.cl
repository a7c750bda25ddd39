// 64-bit division for quotients below 2^QUOTIENT_BITS, several times faster than a GPU's own.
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
static inline float reciprocal_of(uint n) {
#if PRECISE_NATIVE_RECIP
  return native_recip((float)n);
#else
  return 1.0f / (float)n;
#endif
}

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
