// The usual leaves of A + C, for a card with fast doubles. One multiplication places a leaf exactly, in a
// table of the odd numbers, whose indices need no further division.
#pragma once
#include "common/launch.cl"
#include "common/local_helper.cl"
#include "common/wheel.cl"
#include "gourdon/pi_table.cl"
#include "sieve/planes.cl"

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

// Adding this rounds to an integer, which the low bits of the sum then hold.
#define TO_INTEGER 0x1.8p52
// A dividend below twice this, times a rounded reciprocal, errs by less than half a step of the quotient.
#define WIDEST_BUNDLE (1ul << 51)

// A unit is a word of `odd`, which has the primes up to `last_offset` of `table`.
__kernel void list_odd_numbers(__global const PiWord* restrict table, uint last_offset,
                               __global OddWord* restrict odd, Slice slice, __global uint* stamp) {
  for (uint unit = item_unit(slice); unit < slice_end(slice); unit += item_stride()) {
    const uint first = 64 * unit;
    const uint begin = candidates_through(min(first, last_offset));
    const uint end = candidates_through(min(first + 63, last_offset));
    const PiWord low = table[begin / 32];
    const PiWord high = table[end / 32];
    uint bits = 0;
    // The word has 18 candidates at most.
    for (uint primes = (uint)(upsample(high.bits, low.bits) >> begin % 32) & bits_before(end - begin);
         primes != 0;) {
      const uint index = begin + take_bit(&primes);
      bits |= 1u << (index / 8 * 30 + wheel_residue(index) - first) / 2;
    }
    const OddWord word = {high.earlier_primes + popcount(high.bits & bits_before(end)), bits};
    odd[unit] = word;
  }
  sign_stamp(stamp);
}

// How far each set's x / p lies above the last one's. The whole group calls it.
LOCAL_HELPER void stage_distances(__local double* distances, __global const EasyLeaves* sets,
                                  EasyBundle bundle) {
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint s = bundle.first_set + (uint)get_local_id(0); s < bundle.end_set; s += (uint)get_local_size(0))
    distances[(s - bundle.first_set) % MOST_BUNDLED_SETS] =
        (double)(sets[s].x_over_p - sets[bundle.end_set - 1].x_over_p);
  barrier(CLK_LOCAL_MEM_FENCE);
}

// The sum of the primes through (rest + distance) / m, for each of `count` distances. The host checks that it
// fits. Through that offset there are (rest + distance + m) / (2 m) odd numbers, rounded down.
LOCAL_HELPER uint add_in_doubles(__local const double* distances, uint count, ulong rest, ulong m,
                                 __global const OddWord* odd) {
#pragma OPENCL FP_CONTRACT OFF
  const double reciprocal = 1 / (double)(2 * m);
  const double guess = fma((double)rest, reciprocal, TO_INTEGER);
  const double excess = (double)as_long(rest - 2 * m * (uint)as_ulong(guess)) + 0.5;
  uint sum = 0;
#pragma unroll 8
  for (uint s = 0; s < count; ++s) {
    const uint odd_numbers = (uint)as_ulong(fma(distances[s] + excess, reciprocal, guess));
    const OddWord word = odd[odd_numbers / 32];
    sum += word.primes_to_end - popcount(word.bits >> odd_numbers % 32);
  }
  return sum;
}
