// Trial division, one candidate to a work-item. Survivors are appended to a list in any order.
//
// Candidates are 32-bit offsets from `base`, a multiple of 30. The first pass makes them from the wheel.
// Where the divisors take several passes, each later one reads the list that the one before wrote.
#include "common/modular.cl"
#include "common/stamp.cl"
#include "common/wheel.cl"

// `divisors` ascend; each is a prime above 5 and its inverse modulo 2^64.
static inline bool has_divisor(ulong n, __global const ulong2* divisors, uint count) {
  for (uint i = 0; i < count; ++i) {
    const ulong2 divisor = divisors[i];
    // Comparing squares is exact, where a floating-point root of n is not.
    if ((ulong)(uint)divisor.x * (uint)divisor.x > n) return false;
    if (divides((uint)divisor.x, divisor.y, n)) return true;
  }
  return false;
}

// Takes candidates [first_candidate, end_candidate). `found` counts on past `capacity`, so that the host
// sees an overflow.
__kernel void trial_divide(ulong base, uint from_wheel, __global const uint* restrict candidates,
                           uint first_candidate, uint end_candidate, __global const ulong2* restrict divisors,
                           uint divisor_count, __global uint* restrict survivors, uint capacity,
                           __global uint* found, __global uint* stamp) {
  for (uint i = first_candidate + (uint)get_global_id(0); i < end_candidate; i += (uint)get_global_size(0)) {
    const uint offset = from_wheel ? wheel_candidate(i) : candidates[i];
    if (has_divisor(base + offset, divisors, divisor_count)) continue;
    const uint slot = atomic_add(found, 1u);
    if (slot < capacity) survivors[slot] = offset;
  }
  sign_stamp(stamp);
}
