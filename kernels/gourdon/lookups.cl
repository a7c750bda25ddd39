// The terms that look their leaves up in a table of primes: A + C and B.
// `totals` holds two 128-bit numbers, the leaves' sum and their weight. Only the low halves matter.
#include "common/launch.cl"
#include "gourdon/cofactors.cl"
#include "gourdon/divisors.cl"
#include "gourdon/group_sum.cl"
#include "gourdon/leaves.h"
#include "gourdon/pi_table.cl"
#include "sieve/tile.cl"

#ifndef DOUBLES
#error "the host defines DOUBLES"
#endif
#if DOUBLES
#include "gourdon/leaves_in_doubles.cl"
#endif

#define TILE_WORDS (TILE_STRIPS * STRIP_WORDS)

// One group to a tile. starts[t] primes of the window come before tile t.
__kernel void build_pi_table(__global const uint4* restrict planes, uint rows, uint tiles,
                             __global const uint* restrict starts, __global PiWord* restrict table,
                             Slice slice, __global uint* stamp) {
  __local uint tile[TILE_STORAGE];
  __local ushort in_strip_before[TILE_WORDS + 2 * TILE_STRIPS];  // padded, as the tile is
  __local uint strip_counts[TILE_STRIPS];
  __local uint strip_starts[TILE_STRIPS];
  const uint index = group_unit(slice);
  const uint item = (uint)get_local_id(0);
  const uint items = (uint)get_local_size(0);
  load_tile(tile, planes, rows, index * TILE_ROWS);
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint strip = item; strip < TILE_STRIPS; strip += items) {
    uint count = 0;
    for (uint word = strip * STRIP_WORDS; word < (strip + 1) * STRIP_WORDS; ++word) {
      in_strip_before[word + 2 * strip] = (ushort)count;
      count += popcount(tile[tile_slot(word)]);
    }
    strip_counts[strip] = count;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint strip = item; strip < TILE_STRIPS; strip += items) {
    uint count = starts[index];
    for (uint earlier = 0; earlier < strip; ++earlier) count += strip_counts[earlier];
    strip_starts[strip] = count;
    if (strip == TILE_STRIPS - 1 && count + strip_counts[strip] != starts[index + 1]) report_fault(stamp);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint word = item; word < TILE_WORDS; word += items) {
    const uint strip = word / STRIP_WORDS;
    const PiWord entry = {strip_starts[strip] + in_strip_before[word + 2 * strip], tile[tile_slot(word)]};
    table[index * TILE_WORDS + word] = entry;
  }
  // Counting through the last number looks at the word after it.
  if (item == 0 && index + 1 == tiles) {
    const PiWord after = {starts[index + 1], 0};
    table[(index + 1) * TILE_WORDS] = after;
  }
  sign_stamp(stamp);
}

// The leaves of one m in a bundle. They share its inverse, and lie close together in the table. x is their
// sum, and y their number. A set that lacks m looks at offset 0, where there is nothing.
static inline ulong2 add_across_sets(__global const EasyLeaves* sets, EasyBundle bundle, uint index, ulong m,
                                     bool is_prime, uint entry, __global const PiWord* table, ulong base,
                                     uint last_offset, uint* farthest) {
  const ulong inverse = ULONG_MAX / m;
  ulong sum = 0;
  uint leaves = 0;
  for (uint s = bundle.first_set; s < bundle.end_set; ++s) {
    const EasyLeaves set = sets[s];
    const bool has_m = set.cofactors.begin <= index && index < set.cofactors.end &&
                       (is_prime || entry > set.cofactors.threshold);
    const ulong rest = set.x_over_p - base * m;
    const uint guess = (uint)mul_hi(rest, inverse);
    const uint offset = has_m ? guess + (rest - guess * m >= m ? 1 : 0) : 0;
    *farthest = max(*farthest, offset);
    sum += primes_through(table, min(offset, last_offset));
    if (!is_prime && has_m) {
      sum -= set.lowered_by;
      ++leaves;
    }
  }
  return (ulong2)(sum, leaves);
}

// The same for a prime below 2^31 that all the sets have, which is the usual case, and needs only their sum.
// The last set's leaf lies at `nearest`, and the others less than 2^28 beyond it. That distance then follows
// from 32 bits of the dividend and of the inverse, with one correction. The host checks that the sum fits.
static inline uint add_across_all_sets(__global const EasyLeaves* sets, EasyBundle bundle, uint m,
                                       uint nearest, __global const PiWord* table, ulong base) {
  const ulong origin = (base + nearest) * m;
  const uint dropped_bits = (29 - clz(m)) % 32;
  const uint inverse = (uint)divide(1ul << 32 << dropped_bits, m).quotient;
  __global const EasyLeaves* set = sets + bundle.first_set;
  uint sum = 0;
#pragma unroll 4
  for (uint left = bundle.end_set - bundle.first_set; left != 0; --left, ++set) {
    const ulong rest = set->x_over_p - origin;
    const uint guess = mul_hi((uint)(rest >> dropped_bits), inverse);
    sum += primes_through(table, nearest + guess + ((uint)rest - guess * m >= m ? 1 : 0));
  }
  return sum;
}

// `distances` and `odd` are for leaves_in_doubles.cl alone.
LOCAL_HELPER ulong2 add_leaves_of(__global const EasyLeaves* sets, EasyBundle bundle, uint index, ulong m,
                                  bool is_prime, __global const ushort* factors, __global const PiWord* table,
                                  ulong base, uint last_offset, __local const ulong* distances,
                                  __global const OddWord* odd, uint* farthest) {
  const bool is_common = is_prime && bundle.common_begin <= index && index < bundle.common_end;
#if DOUBLES
  const ulong rest = sets[bundle.end_set - 1].x_over_p - base * m;
  const ulong spread = sets[bundle.first_set].x_over_p - sets[bundle.end_set - 1].x_over_p;
  if (is_common && spread < WIDEST_BUNDLE && add_sat(rest, spread) < ((ulong)last_offset + 1) * m) {
    return (ulong2)(add_in_doubles((__local const double*)distances, bundle.end_set - bundle.first_set, rest,
                                   m, odd),
                    0);
  }
#else
  (void)distances;
  (void)odd;
#endif
  if (is_common && m >> 31 == 0) {
    const uint nearest = (uint)divide(sets[bundle.end_set - 1].x_over_p - base * m, (uint)m).quotient;
    const ulong room = min(last_offset - nearest + 1, 1u << 28);
    if (nearest <= last_offset && sets[bundle.first_set].x_over_p - (base + nearest) * m < room * m)
      return (ulong2)(add_across_all_sets(sets, bundle, (uint)m, nearest, table, base), 0);
  }
  return add_across_sets(sets, bundle, index, m, is_prime, is_prime ? 0 : factors[index], table, base,
                         last_offset, farthest);
}

// A + C. The groups take turns at the bundles. All leaves lie within `last_offset` of the base, and that
// times any m is below 2^64.
__kernel void add_easy_leaves(__global const EasyBundle* restrict bundles,
                              __global const EasyLeaves* restrict sets,
                              __global const uint* restrict half_primes,
                              __global const ushort* restrict factors, __global const PiWord* restrict table,
                              __global const OddWord* restrict odd, ulong base, uint last_offset,
                              __global ulong* totals, Slice slice, __global uint* stamp) {
  __local uint scratch[8];
  __local ulong distances[MOST_BUNDLED_SETS] __attribute__((aligned(16)));
  const uint items = (uint)get_local_size(0);
  ulong2 total = (ulong2)(0);  // sum, weight
  uint farthest = 0;
  for (uint turn = group_unit(slice); turn < slice_end(slice); turn += group_stride()) {
    const EasyBundle bundle = bundles[turn];
#if DOUBLES
    stage_distances((__local double*)distances, sets, bundle);
#endif
    ulong2 own = (ulong2)(0);
    // Every prime in a set's range makes a leaf, so they need no counting one by one.
    for (uint s = bundle.first_set + (uint)get_local_id(0);
         bundle.cofactors.threshold == 0 && s < bundle.end_set; s += items) {
      const ulong leaves = sub_sat(min(sets[s].cofactors.end, bundle.cofactors.end),
                                   max(sets[s].cofactors.begin, bundle.cofactors.begin));
      own += (ulong2)(0 - leaves * sets[s].lowered_by, leaves);
    }
#define ADD_LEAVES(index, m, minus_mu, is_prime)                                                       \
  own += (ulong)(long)(minus_mu)*add_leaves_of(sets, bundle, index, m, is_prime, factors, table, base, \
                                               last_offset, distances, odd, &farthest)
    FOR_EACH_COFACTOR(bundle.cofactors, items, half_primes, factors, ADD_LEAVES)
    total += (ulong)sets[bundle.first_set].scale * own;
  }
  if (farthest > last_offset) report_fault(stamp);
  add_group_sum(totals, scratch, total.x);
  add_group_sum(totals + 2, scratch + 4, total.y);
  sign_stamp(stamp);
}

// B. `primes` are the eight planes of a window of p, and each x / p lies within `last_offset` of the base.
__kernel void add_b_leaves(ulong x_low, ulong x_high, __global const uint* restrict primes, ulong primes_base,
                           uint rows, __global const PiWord* restrict table, ulong base, uint last_offset,
                           __global ulong* totals, Slice slice, __global uint* stamp) {
  __local uint scratch[8];
  ulong sum = 0;
  uint leaves = 0;
  for (uint unit = item_unit(slice); unit < slice_end(slice); unit += item_stride()) {
    for (uint left = divisors_of_unit(unit, primes, rows); left != 0; ++leaves) {
      const ulong offset =
          offset_of_divisor((Wide)(x_low, x_high), primes_base + take_divisor(unit, &left), base);
      if (offset <= last_offset) {
        sum += primes_through(table, (uint)offset);
      } else {
        report_fault(stamp);
      }
    }
  }
  add_group_sum(totals, scratch, sum);
  add_group_sum(totals + 2, scratch + 4, leaves);
  sign_stamp(stamp);
}
