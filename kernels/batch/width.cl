// Lets one kernel serve numbers of either width: with LIMBS defined they have two words, and else one.
//
// Both are held as Wide. A narrow program's high words are the constant 0, so that its compiler drops all
// work on them.
#pragma once
#include "common/modular.cl"
#include "common/wide.cl"

#ifdef LIMBS
#define WORDS 2u
#else
#define WORDS 1u
#endif

static inline Wide from_words(ulong low, ulong high) { return (Wide)(low, WORDS == 2 ? high : 0); }

static inline Wide load_number(__global const ulong* numbers, uint index) {
  return from_words(numbers[WORDS * index], numbers[WORDS * index + WORDS - 1]);
}

// A narrow number that has the same factors in common with `odd` as n has. Taking away the multiple of `odd`
// that has n's low word leaves 2^64 times it.
static inline ulong folded(Wide n, ulong odd, ulong inverse) {
  return WORDS == 1 ? n.x : abs_diff(n.y, mul_hi(n.x * inverse, odd));
}
