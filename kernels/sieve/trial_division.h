#pragma once
#include "common/shared.h"

#define CANDIDATES_PER_ITEM CONSTANT(8)

// A prime divides base + offset, and is at most its root, exactly if offset * factor + addend <= limit
// in 32 bits.
typedef struct ALIGNED(16) {
  U32 factor;
  U32 addend;
  U32 limit;
  U32 unused;
} TrialDivisor;
