// Primes too large to visit for every segment. They cross off their multiples straight in a window of
// wheel-30 planes, which the host keeps small enough to stay in the device's cache.
//
// These primes are themselves a set of wheel-30 planes, `sieving`, made by the same sieve: all below 2^32
// take 137 MiB. A work-item takes the primes of four neighbouring words, or with `one_word` of just one.
//
// Invariants: every prime is above LARGE_PRIME_FLOOR and at most the root of the window's last number, so
// none lies in the window; `low` is even; span <= 2^31.
#include "common/division.cl"
#include "common/stamp.cl"
#include "common/wheel.cl"
#include "sieve/planes.cl"
#include "sieve/sieve.h"

// Atomics are the limit, so it pays to skip numbers that a small prime has crossed off already.
// Multiplying by a prime's inverse modulo 2^32 sends its multiples to the lowest values.
static inline bool has_factor_7_to_19(uint n) {
  return (n * 0xb6db6db7u <= UINT_MAX / 7) | (n * 0xba2e8ba3u <= UINT_MAX / 11) |
         (n * 0xc4ec4ec5u <= UINT_MAX / 13) | (n * 0xf0f0f0f1u <= UINT_MAX / 17) |
         (n * 0x286bca1bu <= UINT_MAX / 19);
}

// Clears offset i of the window if low + i is a multiple and bit i % 30 of `residues` is set.
// `phase` is low modulo SKIPPED_PRIMES_PRODUCT. The launch takes groups from `first_group` on, out of
// `all_groups`, a multiple of `ways`.
__kernel void cross_off_large(__global const uint4* restrict sieving, uint sieving_base, uint sieving_rows,
                              uint one_word, uint largest_prime, uint first_group, uint all_groups, uint ways,
                              ulong low, uint span, uint phase, uint residues, __global uint* planes,
                              uint rows, __global uint* stamp) {
  // Lesser primes wait for memory and greater ones for arithmetic, so groups are interleaved so many `ways`.
  const uint group = first_group + (uint)get_group_id(0);
  const uint block = group % ways * (all_groups / ways) + group / ways;
  const uint item = block * (uint)get_local_size(0) + (uint)get_local_id(0);
  const uint quartets = one_word ? item / 4 : item;
  const uint row = quartets / QUARTETS_PER_ROW;
  const uint plane = quartets / 8 % 8;
  const uint quartet = quartets % 8;

  uint4 bits = row < sieving_rows ? sieving[(plane * sieving_rows + row) * 8 + quartet] : (uint4)(0);
  if (one_word) bits &= as_uint4((uint4)(0, 1, 2, 3) == item % 4);
  uint word_start = sieving_base + (row * ROW_BITS + 4 * quartet) * 30 + wheel_residue(plane);
  // One loop over all four words keeps neighbouring work-items in step for longer than four would.
  for (uint left = popcount(bits.x) + popcount(bits.y) + popcount(bits.z) + popcount(bits.w); left != 0;
       --left) {
    for (; bits.x == 0; word_start += 30) bits = bits.yzwx;
    uint word = bits.x;
    const uint p = word_start + ROW_WORDS * 30 * take_bit(&word);
    bits.x = word;
    if (p > largest_prime) continue;

    // Only odd offsets matter. Halving them keeps every sum within 32 bits.
    const uint remainder = divide(low, p).remainder;
    const uint step = min(p, span / 2);
    for (uint half_offset = (remainder % 2 == 0 ? p / 2 : p - 1) - remainder / 2; half_offset < span / 2;
         half_offset += step) {
      const uint offset = 2 * half_offset + 1;
      const uint k = offset / 30;
      const uint residue = offset - 30 * k;
      if (((residues >> residue) & 1) != 0 && !has_factor_7_to_19(offset + phase)) {
        atomic_and(&planes[wheel_index(residue) * rows * ROW_WORDS + word_of(k)], ~mask_of(k));
      }
    }
  }
  sign_stamp(stamp);
}
