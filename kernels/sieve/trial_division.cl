// Trial division. Survivors are appended to a list in any order.
//
// Candidates are 32-bit offsets from `base`, a multiple of 30. The first pass makes them from the wheel.
// Where the divisors take several passes, each later one reads the list that the one before wrote.
#include "common/division.h"
#include "common/modular.cl"
#include "common/stamp.cl"
#include "common/wheel.cl"

// `divisors` are primes above 5, ascending.
static inline bool has_divisor(ulong n, __global const Divisor* divisors, uint first, uint count,
                               uint stride) {
  for (uint i = first; i < count; i += stride) {
    const Divisor divisor = divisors[i];
    // Comparing squares is exact, where a floating-point root of n is not.
    if ((ulong)(uint)divisor.prime * (uint)divisor.prime > n) return false;
    if (divides((uint)divisor.prime, divisor.inverse, n)) return true;
  }
  return false;
}

// `found` counts on past `capacity`, so that the host sees an overflow.
static inline void append(uint offset, __global uint* survivors, uint capacity, __global uint* found) {
  const uint slot = atomic_add(found, 1u);
  if (slot < capacity) survivors[slot] = offset;
}

// Takes candidates [first_candidate, end_candidate), one to a work-item.
__kernel void trial_divide(ulong base, uint from_wheel, __global const uint* restrict candidates,
                           uint first_candidate, uint end_candidate,
                           __global const Divisor* restrict divisors, uint divisor_count,
                           __global uint* restrict survivors, uint capacity, __global uint* found,
                           __global uint* stamp) {
  for (uint i = first_candidate + (uint)get_global_id(0); i < end_candidate; i += (uint)get_global_size(0)) {
    const uint offset = from_wheel ? wheel_candidate(i) : candidates[i];
    if (!has_divisor(base + offset, divisors, 0, divisor_count, 1))
      append(offset, survivors, capacity, found);
  }
  sign_stamp(stamp);
}

// For too few candidates to fill the device: a whole group shares the divisors of one.
__kernel void trial_divide_together(ulong base, __global const uint* restrict candidates,
                                    __global const Divisor* restrict divisors, uint divisor_count,
                                    __global uint* restrict survivors, __global uint* found,
                                    __global uint* stamp) {
  __local uint composite;
  const uint offset = candidates[get_group_id(0)];
  if (get_local_id(0) == 0) composite = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (has_divisor(base + offset, divisors, (uint)get_local_id(0), divisor_count, (uint)get_local_size(0))) {
    atomic_or(&composite, 1u);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0 && !composite) append(offset, survivors, (uint)get_num_groups(0), found);
  sign_stamp(stamp);
}
