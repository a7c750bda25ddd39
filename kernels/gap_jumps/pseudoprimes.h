#pragma once
#include "common/division.h"

#define ORDER_SEGMENT CONSTANT(2048)  // odd numbers
// Smaller primes are found in q - 1 by trial. Below 2^39 it has at most three larger ones.
#define LEAST_SIEVED_FACTOR CONSTANT(1024)
#define TRIED_PRIMES CONSTANT(171)  // the odd ones below it

typedef struct ALIGNED(16) {
  U64 prime;
  U64 order;  // of 2, doubled if it is odd
} PrimeOrder;

// Numbers to test, as offsets. `end` counts them together with those of all earlier progressions.
typedef struct {
  U64 first;
  U64 stride;
  U64 end;
} Progression;
