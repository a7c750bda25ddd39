// Trial division. Each candidate is tried against the primes up to its root, and survivors are appended to a
// list in any order.
//
// Candidates are 32-bit offsets from `base`, a multiple of 30, up to `last_offset`. Most fall to the first
// few primes, so the primes are tried in passes. The first pass makes its candidates from the wheel, and each
// later one reads the list that the one before wrote. So no work-item idles while its neighbour has a prime.
#include "common/launch.cl"
#include "common/modular.cl"
#include "common/wheel.cl"
#include "sieve/trial_division.h"

// Multiplying by an odd prime's inverse modulo 2^32 undoes multiplying by the prime. So it sends first,
// first + prime, first + 2 * prime ... to 0, 1, 2 ..., less a constant, and all other offsets above those.
// That makes each trial one multiplication of 32 bits, however large the base. A unit is a prime.
__kernel void prepare_divisors(ulong base, uint last_offset, __global const uint* restrict primes,
                               __global TrialDivisor* restrict divisors, Slice slice, __global uint* stamp) {
  for (uint i = item_unit(slice); i < slice_end(slice); i += item_stride()) {
    const uint prime = primes[i];
    // Starting at the square is exact, where a floating-point root of each candidate is not.
    const ulong square = (ulong)prime * prime;
    const ulong first = square >= base ? square - base : prime - 1 - (base - 1) % prime;
    const uint inverse = (uint)inverse_mod_word(prime);
    const TrialDivisor divisor = {inverse, 0 - (uint)first * inverse, (last_offset - (uint)first) / prime, 0};
    const TrialDivisor divides_none = {0, 1, 0, 0};
    divisors[i] = first <= last_offset ? divisor : divides_none;
  }
  sign_stamp(stamp);
}

// Tries divisors [first_divisor, end_divisor) on candidates [first_candidate, end_candidate). A unit is
// CANDIDATES_PER_ITEM candidates, which share each read of a divisor.
// `found` counts on past `capacity`, so that the host sees an overflow.
__kernel void trial_divide(uint from_wheel, __global const uint* restrict candidates, uint first_candidate,
                           uint end_candidate, __global const TrialDivisor* restrict divisors,
                           uint first_divisor, uint end_divisor, __global uint* restrict survivors,
                           uint capacity, __global uint* found, Slice slice, __global uint* stamp) {
  for (uint unit = item_unit(slice); unit < slice_end(slice); unit += item_stride()) {
    const uint first = first_candidate + unit * CANDIDATES_PER_ITEM;
    uint offsets[CANDIDATES_PER_ITEM];
#pragma unroll
    for (uint j = 0; j < CANDIDATES_PER_ITEM; ++j) {
      const uint i = min(first + j, end_candidate - 1);
      offsets[j] = from_wheel ? wheel_candidate(i) : candidates[i];
    }

    // All bits of an element are set while its candidate survives.
    const uint8 all = vload8(0, offsets);
    int8 alive = (uint8)(0, 1, 2, 3, 4, 5, 6, 7) < end_candidate - first;
#pragma unroll 4
    for (uint i = first_divisor; i < end_divisor; ++i) {
      const TrialDivisor divisor = divisors[i];
      alive &= all * divisor.factor + divisor.addend > divisor.limit;
    }

    int keep[CANDIDATES_PER_ITEM];
    vstore8(-alive, 0, keep);
    uint count = 0;
#pragma unroll
    for (uint j = 0; j < CANDIDATES_PER_ITEM; ++j) count += (uint)keep[j];
    uint slot = atomic_add(found, count);
#pragma unroll
    for (uint j = 0; j < CANDIDATES_PER_ITEM; ++j) {
      if (keep[j] && slot < capacity) survivors[slot++] = offsets[j];
    }
  }
  sign_stamp(stamp);
}

// For too few candidates to fill the device: a unit is one, and a whole group shares its divisors.
__kernel void trial_divide_together(__global const uint* restrict candidates,
                                    __global const TrialDivisor* restrict divisors, uint first_divisor,
                                    uint end_divisor, __global uint* restrict survivors, uint capacity,
                                    __global uint* found, Slice slice, __global uint* stamp) {
  __local uint composite;
  const uint offset = candidates[group_unit(slice)];
  if (get_local_id(0) == 0) composite = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  bool divided = false;
  for (uint i = first_divisor + (uint)get_local_id(0); i < end_divisor; i += (uint)get_local_size(0))
    divided |= offset * divisors[i].factor + divisors[i].addend <= divisors[i].limit;
  if (divided) atomic_or(&composite, 1u);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0 && !composite) {
    const uint slot = atomic_add(found, 1u);
    if (slot < capacity) survivors[slot] = offset;
  }
  sign_stamp(stamp);
}
