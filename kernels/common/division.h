#pragma once
#include "common/shared.h"

// The quotients of division.cl's `divide` must stay below 2 to this power.
#define QUOTIENT_BITS CONSTANT(50)

// An odd prime with its inverse modulo 2^64, which tests for it without dividing.
typedef struct ALIGNED(16) {
  U64 prime;
  U64 inverse;
} Divisor;
