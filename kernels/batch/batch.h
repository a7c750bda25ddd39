#pragma once
#include "common/shared.h"

#define NUMBERS_PER_GROUP CONSTANT(2048)  // in the primality test
#define FACTOR_SLOTS CONSTANT(16)
#define STEPS_PER_GCD CONSTANT(128)

// One number's search by Pollard's rho.
typedef struct {
  U64 rest;    // the composite part of the number
  U64 target;  // the composite divisor of `rest` that is being split
  U64 walker;
  U64 anchor;
  U32 steps;
  U32 increment;
  U32 index;
  U32 found;  // factors so far
} Walk;
