// Primes too large to visit for every segment. They cross off their multiples straight in a window of
// wheel-30 planes, which the host keeps small enough to stay in the device's cache.
//
// These primes are themselves a set of wheel-30 planes, `sieving`, made by the same sieve: all below 2^32
// take 137 MiB. A share is the primes of four neighbouring words, or with `one_word` of just one.
//
// Invariants: every prime is above LARGE_PRIME_FLOOR and at most the root of the window's last number, so
// none lies in the window; `low` is even; span <= 2^31. In a wide frame the window starts at
// high * 2^64 + low, which is below 2^78.
#include "common/division.cl"
#include "common/launch.cl"
#include "common/wheel.cl"
#include "sieve/planes.cl"
#include "sieve/sieve.h"

#ifndef WIDE_FRAME
#error "the host defines WIDE_FRAME"
#elif WIDE_FRAME
typedef ulong Prime;
static inline Prime remainder_of_start(ulong low, float real, Prime p) {
  return remainder_of_wide(low, real, p);
}
#else
typedef uint Prime;
static inline Prime remainder_of_start(ulong low, float real, Prime p) {
  (void)real;
  return divide(low, p).remainder;
}
#endif

// Atomics are the limit, so it pays to skip numbers that a small prime has crossed off already.
// Multiplying by a prime's inverse modulo 2^32 sends its multiples to the lowest values.
static inline bool has_factor_7_to_19(uint n) {
  return (n * 0xb6db6db7u <= UINT_MAX / 7) | (n * 0xba2e8ba3u <= UINT_MAX / 11) |
         (n * 0xc4ec4ec5u <= UINT_MAX / 13) | (n * 0xf0f0f0f1u <= UINT_MAX / 17) |
         (n * 0x286bca1bu <= UINT_MAX / 19);
}

// Clears offset i of the window if low + i is a multiple of p and bit i % 30 of `residues` is set.
// `phase` is low modulo SKIPPED_PRIMES_PRODUCT.
static inline void cross_off_prime(Prime p, ulong low, float real, uint span, uint phase, uint residues,
                                   __global uint* planes, uint rows) {
  // Only odd offsets matter. Halving them keeps every sum within 32 bits.
  const Prime remainder = remainder_of_start(low, real, p);
  const uint step = (uint)min(p, (Prime)(span / 2));
  for (Prime half_offset = (remainder % 2 == 0 ? p / 2 : p - 1) - remainder / 2; half_offset < span / 2;
       half_offset += step) {
    const uint offset = 2 * (uint)half_offset + 1;
    const uint k = offset / 30;
    const uint residue = offset - 30 * k;
    if (((residues >> residue) & 1) != 0 && !has_factor_7_to_19(offset + phase)) {
      atomic_and(&planes[wheel_index(residue) * rows * ROW_WORDS + word_of(k)], ~mask_of(k));
    }
  }
}

// A unit is a block of `block_shares` shares, one to a work-item. There are `blocks`, a multiple of `ways`.
__kernel void cross_off_large(__global const uint4* restrict sieving, ulong sieving_base, uint sieving_rows,
                              uint one_word, ulong largest_prime, uint block_shares, uint blocks, uint ways,
                              ulong low, ulong high, uint span, uint phase, uint residues,
                              __global uint* planes, uint rows, Slice slice, __global uint* stamp) {
  const float real = fma((float)high, 0x1p64f, (float)low);
  // Lesser primes wait for memory and greater ones for arithmetic, so blocks are interleaved so many `ways`.
  const uint block = group_unit(slice) % ways * (blocks / ways) + group_unit(slice) / ways;
  for (uint place = (uint)get_local_id(0); place < block_shares; place += (uint)get_local_size(0)) {
    const uint share = block * block_shares + place;
    const uint quartets = one_word ? share / 4 : share;
    const uint row = quartets / QUARTETS_PER_ROW;
    const uint plane = quartets / 8 % 8;
    const uint quartet = quartets % 8;

    uint4 bits = row < sieving_rows ? sieving[(plane * sieving_rows + row) * 8 + quartet] : (uint4)(0);
    if (one_word) bits &= as_uint4((uint4)(0, 1, 2, 3) == share % 4);
    Prime word_start =
        (Prime)sieving_base + (Prime)(row * ROW_BITS + 4 * quartet) * 30 + wheel_residue(plane);
    // One loop over all four words keeps neighbouring work-items in step for longer than four would.
    for (uint left = popcount(bits.x) + popcount(bits.y) + popcount(bits.z) + popcount(bits.w); left != 0;
         --left) {
      for (; bits.x == 0; word_start += 30) bits = bits.yzwx;
      uint word = bits.x;
      const Prime p = word_start + ROW_WORDS * 30 * take_bit(&word);
      bits.x = word;
      if (p <= (Prime)largest_prime) cross_off_prime(p, low, real, span, phase, residues, planes, rows);
    }
  }
  sign_stamp(stamp);
}
