// Tests a batch of numbers of either width. Each group takes `numbers_each` of them through three rounds,
// and packs the survivors of each round together, so that no work-item idles through its neighbours' longer
// tests.
#include "batch/batch.h"
#include "batch/width.cl"
#include "common/launch.cl"
#include "common/narrow_bpsw.cl"

#ifdef LIMBS
#include "common/wide_primality.cl"
static inline bool passes_first_step(Wide n) {
  return n.y == 0 ? passes_base_two(n.x) : wide_passes_base_two(n);
}
static inline bool passes_second_step(Wide n) { return passes_further_tests(n); }
#else
static inline bool passes_first_step(Wide n) { return passes_base_two(n.x); }
static inline bool passes_second_step(Wide n) { return is_prime_after_base_two(n.x); }
#endif

// 0 if n is not prime, 1 if it is, and 2 if small divisors do not tell.
static inline uchar try_small_divisors(Wide n) {
  const ulong capped = n.y == 0 ? n.x : ULONG_MAX;
  if (capped < 2 || n.x % 2 == 0) return capped == 2;
  const uint primes[17] = {3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61};
  bool divisible = false;
#pragma unroll
  for (uint i = 0; i < 17; ++i) {
    const ulong inverse = inverse_mod_word(primes[i]);
    divisible |= capped != primes[i] && divides(primes[i], inverse, folded(n, primes[i], inverse));
  }
  if (divisible) return 0;
  return capped < 67 * 67 ? 1 : 2;
}

__kernel void test_primality(__global const ulong* restrict numbers, uint count, uint numbers_each,
                             __global uchar* restrict verdicts, Slice slice, __global uint* stamp) {
  __local ushort undivided[MOST_NUMBERS_PER_GROUP];
  __local ushort probable[MOST_NUMBERS_PER_GROUP];
  __local uint undivided_count;
  __local uint probable_count;
  const uint first = group_unit(slice) * numbers_each;
  const uint item = (uint)get_local_id(0);
  const uint items = (uint)get_local_size(0);
  if (item == 0) undivided_count = probable_count = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  // Each verdict is written once, by the round that settles it.
  for (uint i = item; i < min(count - first, numbers_each); i += items) {
    const uchar verdict = try_small_divisors(load_number(numbers, first + i));
    if (verdict == 2) {
      undivided[atomic_inc(&undivided_count)] = (ushort)i;
    } else {
      verdicts[first + i] = verdict;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint i = item; i < undivided_count; i += items) {
    if (passes_first_step(load_number(numbers, first + undivided[i]))) {
      probable[atomic_inc(&probable_count)] = undivided[i];
    } else {
      verdicts[first + undivided[i]] = 0;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint i = item; i < probable_count; i += items) {
    verdicts[first + probable[i]] = passes_second_step(load_number(numbers, first + probable[i]));
  }
  sign_stamp(stamp);
}
