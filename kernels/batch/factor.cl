// Factors a batch of numbers by trial division and then Pollard's rho.
//
// Each number has FACTOR_SLOTS words: a count, and then that many distinct odd prime factors below 2^32.
// Once these and the twos are divided out, what is left is 1 or a prime.
//
// Walks differ in length by a factor of thousands. So a launch takes a bounded number of steps for each,
// and appends the unfinished ones to a new list, which keeps the work-items of the next launch busy.
#include "batch/batch.h"
#include "common/division.h"
#include "common/launch.cl"
#include "common/primality.cl"

// For a number without a prime factor below `bound`.
static inline bool is_one_or_prime(ulong n, uint bound) {
  return n < (ulong)bound * bound || is_odd_prime(n);
}

static inline void restart(Walk* walk, ulong target) {
  walk->target = target;
  walk->walker = walk->anchor = 2;
  walk->steps = 0;
  ++walk->increment;
}

static inline void divide_out(Walk* walk, ulong prime, ulong inverse, __global uint* slots) {
  slots[walk->index * FACTOR_SLOTS + ++walk->found] = (uint)prime;
  do walk->rest *= inverse;
  while (divides(prime, inverse, walk->rest));
}

// A unit is a number. `divisors` are the odd primes below `bound`.
__kernel void start_factoring(__global const ulong* restrict numbers,
                              __global const Divisor* restrict divisors, uint divisor_count, uint bound,
                              __global uint* restrict slots, __global Walk* restrict walks,
                              __global uint* walk_count, Slice slice, __global uint* stamp) {
  for (uint i = item_unit(slice); i < slice_end(slice); i += item_stride()) {
    const ulong n = max(numbers[i], 1UL);
    Walk walk = {n >> trailing_zeros(n), 0, 0, 0, 0, 0, i, 0};
    for (uint j = 0; j < divisor_count; ++j) {
      const Divisor divisor = divisors[j];
      if (divides((uint)divisor.prime, divisor.inverse, walk.rest))
        divide_out(&walk, divisor.prime, divisor.inverse, slots);
    }
    slots[i * FACTOR_SLOTS] = walk.found;
    if (is_one_or_prime(walk.rest, bound)) continue;
    restart(&walk, walk.rest);
    walks[atomic_inc(walk_count)] = walk;
  }
  sign_stamp(stamp);
}

// The binary algorithm, for an a other than 0.
static inline ulong gcd_with_odd(ulong a, ulong odd) {
  for (a >>= trailing_zeros(a); a != odd;) {
    const ulong difference = abs_diff(a, odd);
    odd = min(a, odd);
    a = difference >> trailing_zeros(difference);
  }
  return odd;
}

// Brent's search on v -> v^2 + increment. Returns a proper divisor of the target, or 1.
static inline ulong advance(Walk* walk, uint steps) {
  const Ring ring = make_ring(walk->target);
  ulong product = 1;
  bool cycled = false;
  for (uint taken = 0; taken < steps; taken += STEPS_PER_GCD) {
    if (popcount(walk->steps) == 1) walk->anchor = walk->walker;
    for (uint step = 0; step < STEPS_PER_GCD; ++step) {
      walk->walker = ring_add(ring, ring_multiply(ring, walk->walker, walk->walker), walk->increment);
      const ulong next = ring_multiply(ring, product, abs_diff(walk->walker, walk->anchor));
      // The product never takes in the whole target, so its gcd is proper without any backing up.
      cycled |= next == 0;
      product = next == 0 ? product : next;
    }
    walk->steps += STEPS_PER_GCD;
  }
  const ulong divisor = gcd_with_odd(product, walk->target);
  if (divisor == 1 && cycled) restart(walk, walk->target);
  return divisor;
}

// A unit is a walk. `steps` is a multiple of STEPS_PER_GCD.
__kernel void continue_factoring(__global const Walk* restrict walks, uint steps, uint bound,
                                 __global uint* restrict slots, __global Walk* restrict unfinished,
                                 __global uint* unfinished_count, Slice slice, __global uint* stamp) {
  for (uint i = item_unit(slice); i < slice_end(slice); i += item_stride()) {
    Walk walk = walks[i];
    const ulong divisor = advance(&walk, steps);
    if (divisor != 1) {
      const ulong smaller = min(divisor, walk.target * inverse_mod_word(divisor));
      if (is_one_or_prime(smaller, bound)) {
        divide_out(&walk, smaller, inverse_mod_word(smaller), slots);
        slots[walk.index * FACTOR_SLOTS] = walk.found;
        if (is_one_or_prime(walk.rest, bound)) continue;
        restart(&walk, walk.rest);
      } else {
        restart(&walk, smaller);
      }
    }
    unfinished[atomic_inc(unfinished_count)] = walk;
  }
  sign_stamp(stamp);
}
