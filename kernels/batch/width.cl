// Lets one kernel serve numbers of either width: with LIMBS defined they have two words, and else one.
//
// Both are held as Wide. A narrow program's high words are the constant 0, so that its compiler drops all
// work on them.
#pragma once
#include "common/primality.cl"
#include "common/wide.cl"

#ifdef LIMBS
#include "common/wide_primality.cl"
#define WORDS 2u
#else
#define WORDS 1u
#endif

static inline Wide from_words(ulong low, ulong high) { return (Wide)(low, WORDS == 2 ? high : 0); }

static inline Wide load_number(__global const ulong* numbers, uint index) {
  return from_words(numbers[WORDS * index], numbers[WORDS * index + WORDS - 1]);
}

static inline Wide difference_of(Wide larger, Wide smaller) {
  return from_words(larger.x - smaller.x, larger.y - smaller.y - (larger.x < smaller.x));
}

// A narrow number that has the same factors in common with `odd` as n has. Taking away the multiple of `odd`
// that has n's low word leaves 2^64 times it.
static inline ulong folded(Wide n, ulong odd, ulong inverse) {
  return WORDS == 1 ? n.x : abs_diff(n.y, mul_hi(n.x * inverse, odd));
}

// The two steps of the primality test, for an odd n above 1.
static inline bool passes_first_step(Wide n) {
#ifdef LIMBS
  if (n.y != 0) return wide_passes_base_two(n);
#endif
  return passes_base_two(n.x);
}

static inline bool passes_second_step(Wide n) {
#ifdef LIMBS
  return passes_further_tests(n);
#else
  return passes_further_bases(n.x);
#endif
}
