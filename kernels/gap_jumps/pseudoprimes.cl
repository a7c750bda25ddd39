// Finds the base-2 pseudoprimes of a range from their prime factors. If q divides one, that one is q m for an
// m that is 1 modulo the order of 2 modulo q. The range starts at `low` and `high`, and ends below 2^78.
#include "common/division.cl"
#include "common/launch.cl"
#include "common/local_helper.cl"
#include "common/wide_primality.cl"
#include "gap_jumps/pseudoprimes.h"

#define COMPOSITE UINT_MAX
#define MOST_FACTORS 11  // distinct, of an even number below 2^39

static inline bool is_multiple_of_order(ulong exponent, Ring ring) {
  HalfPower so_far = start_half_power(exponent, 0);
  while (so_far.left != 0) so_far = take_next_bit(ring, so_far);
  return plain_power(ring, so_far.power) == 1;
}

// A number below 2^39, times the inverse of a prime below 2^25, stays so short just if the prime divides it.
static inline bool is_short(ulong product) { return product >> 39 == 0; }

// Of q - 1, `least` and `greatest` are the prime factors that the sieve met. They may be 0.
LIMB_HELPER ulong even_order_of_two(ulong q, __global const Divisor* primes, uint least, uint greatest) {
  ulong factors[MOST_FACTORS];
  uint count = 0;
  ulong rest = (q - 1) >> trailing_zeros(q - 1);
#pragma unroll 3
  for (uint i = 0; i < TRIED_PRIMES; ++i) {
    const Divisor divisor = primes[i];
    if (!is_short(rest * divisor.inverse)) continue;
    factors[count++] = divisor.prime;
    do rest *= divisor.inverse;
    while (is_short(rest * divisor.inverse));
  }
  for (uint prime = least; prime != 0; prime = prime == greatest ? 0 : greatest) {
    const ulong inverse = inverse_mod_word(prime);
    factors[count++] = prime;
    while (is_short(rest * inverse)) rest *= inverse;
  }
  if (rest != 1) factors[count++] = rest;

  // Each turn of the loop is one power, which keeps neighbouring work-items in step. The twos come last.
  const Ring ring = make_ring(q);
  ulong order = q - 1;
  for (uint i = 0; i < count || order % 4 == 0;) {
    const ulong inverse = i < count ? inverse_mod_word(factors[i]) : 0;
    const ulong less = i < count ? order * inverse : order / 2;
    const bool shrinks = is_multiple_of_order(less, ring);
    if (shrinks) order = less;
    if (i == count && !shrinks) break;
    if (i < count && !(shrinks && divides(factors[i], inverse, order))) ++i;
  }
  return order;
}

// Whether some q m in the range has an m of 1 modulo the order.
static inline bool may_reach_range(PrimeOrder entry, ulong low, ulong high, ulong span) {
  const ulong upper = high << 40 | mul_hi(low, 1ul << 40);  // Oclgrind lacks the double shift
  const ulong below =
      (upper / entry.prime << 24) + (upper % entry.prime << 24 | (low & 0xffffff)) / entry.prime;
  return (entry.order + 1 - below % entry.order) % entry.order <= span / entry.prime + 1;
}

// The first i for which first + 2 i leaves `residue`, which is 0 or 1.
static inline uint first_index(uint remainder, uint residue, uint p) {
  const uint distance = residue + (remainder > residue ? p : 0) - remainder;
  return (distance % 2 == 0 ? distance : distance + p) / 2;
}

LOCAL_HELPER void note_factor(__local uint* least, __local uint* greatest, uint p) {
  atomic_min(least, p);
  atomic_max(greatest, p);
}

// Lists the primes from `first_q` to `last_q` that may divide a pseudoprime in the range, with their orders.
// A group takes ORDER_SEGMENT odd numbers, and sieves both them and the even ones below them. `primes` are
// the odd ones up to beyond both LEAST_SIEVED_FACTOR and the root of any segment's end, which is below
// `first_q`.
__kernel void find_orders(ulong first_q, ulong last_q, __global const Divisor* restrict primes,
                          uint prime_count, ulong low, ulong high, ulong span,
                          __global PrimeOrder* restrict orders, uint capacity, __global uint* found,
                          Slice slice, __global uint* stamp) {
  __local uint least[ORDER_SEGMENT];
  __local uint greatest[ORDER_SEGMENT];
  __local ushort places[ORDER_SEGMENT / 2];  // enough for the primes, by Montgomery and Vaughan's bound
  __local uint place_count;
  const uint item = (uint)get_local_id(0);
  const uint items = (uint)get_local_size(0);
  const ulong first = first_q + (ulong)group_unit(slice) * 2 * ORDER_SEGMENT;
  const ulong end = first + 2 * ORDER_SEGMENT;

  // The least primes have too many multiples for one work-item.
  const uint tried[8] = {3, 5, 7, 11, 13, 17, 19, 23};
  const uint phase = (uint)(first % (3 * 5 * 7 * 11 * 13 * 17 * 19 * 23));
  for (uint i = item; i < ORDER_SEGMENT; i += items) {
    bool divisible = first + 2 * i > last_q;
#pragma unroll
    for (uint j = 0; j < 8; ++j) divisible |= (phase + 2 * i) % tried[j] == 0;
    least[i] = UINT_MAX;
    greatest[i] = divisible ? COMPOSITE : 0;
  }
  if (item == 0) place_count = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  // Work-items that leave a loop at different times may never get back in step, so the primes that can strike
  // twice go first, by themselves.
  uint j = 8 + item;
  for (; j < prime_count && primes[j].prime < ORDER_SEGMENT; j += items) {
    const uint p = (uint)primes[j].prime;
    const uint remainder = divide(first, p).remainder;
    if ((ulong)p * p >= end) continue;
    for (uint i = first_index(remainder, 0, p); i < ORDER_SEGMENT; i += p)
      atomic_max(&greatest[i], COMPOSITE);
    for (uint i = first_index(remainder, 1, p); p >= LEAST_SIEVED_FACTOR && i < ORDER_SEGMENT; i += p)
      note_factor(least + i, greatest + i, p);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (; j < prime_count && primes[j].prime * primes[j].prime < end; j += items) {
    const uint p = (uint)primes[j].prime;
    const uint remainder = divide(first, p).remainder;
    const uint multiple = first_index(remainder, 0, p);
    const uint above_multiple = first_index(remainder, 1, p);
    if (multiple < ORDER_SEGMENT) atomic_max(&greatest[multiple], COMPOSITE);
    if (above_multiple < ORDER_SEGMENT) note_factor(least + above_multiple, greatest + above_multiple, p);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint i = item; i < ORDER_SEGMENT; i += items) {
    if (greatest[i] != COMPOSITE) places[atomic_inc(&place_count) % (ORDER_SEGMENT / 2)] = (ushort)i;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (uint place = item; place < min(place_count, ORDER_SEGMENT / 2); place += items) {
    const uint i = places[place];
    const ulong q = first + 2 * i;
    const PrimeOrder entry = {q, even_order_of_two(q, primes, min(least[i], greatest[i]), greatest[i])};
    if (!may_reach_range(entry, low, high, span)) continue;
    const uint slot = atomic_inc(found);
    if (slot < capacity) orders[slot] = entry;
  }
  sign_stamp(stamp);
}

// A unit is a number of one of the progressions. `found` counts on past `capacity`, here as above.
__kernel void test_multiples(__global const Progression* restrict progressions, uint count, ulong low,
                             ulong high, __global ulong* restrict passing, uint capacity,
                             __global uint* found, Slice slice, __global uint* stamp) {
  for (uint i = item_unit(slice); i < slice_end(slice); i += item_stride()) {
    uint index = 0;
    for (uint step = 1u << (31 - clz(count)); step != 0; step /= 2) {
      if (index + step < count && progressions[index + step - 1].end <= i) index += step;
    }
    const Progression own = progressions[index];
    const ulong offset = own.first + (own.end - 1 - i) * own.stride;
    if (!passes_fermat_test(wide_add((Wide)(low, high), (Wide)(offset, 0)))) continue;
    const uint slot = atomic_inc(found);
    if (slot < capacity) passing[slot] = offset;
  }
  sign_stamp(stamp);
}
