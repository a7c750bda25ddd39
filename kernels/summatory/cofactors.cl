// The m that make leaves with one prime. src/summatory/factor_table.hpp describes `factors`.
#pragma once
#include "common/wheel.cl"
#include "summatory/leaves.h"

typedef struct {
  uint m;
  int minus_mu;  // 0 if this one makes no leaf
} Cofactor;

static inline Cofactor cofactor_at(uint index, uint threshold, __global const uint* primes,
                                   __global const ushort* factors) {
  if (threshold == 0) {
    const Cofactor prime = {primes[index], 1};
    return prime;
  }
  const uint entry = factors[index];
  const Cofactor candidate = {wheel_candidate(index), entry > threshold ? 2 * (int)(entry & 1) - 1 : 0};
  return candidate;
}
