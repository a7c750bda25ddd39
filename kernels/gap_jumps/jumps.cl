// Rules out large gaps by jumping: a prime less than `jump` above a position shows that no gap that long
// starts in between. So a work-item tests backwards from there until a number passes, and jumps on from that.
//
// ordered.cl gives the layout. The number at the window's base is `low` and `high`.
//
// The result is the `suspects`: each is the first of `jump` positions at which a large gap may start. Counts
// go on past the capacity, so that the host sees an overflow.
#include "common/local_helper.cl"
#include "common/wide_primality.cl"
#include "gap_jumps/ordered.cl"

#if !defined(WIDE_FRAME) || !defined(DOUBLES)
#error "the host defines WIDE_FRAME and DOUBLES"
#endif
#if DOUBLES
#include "gap_jumps/double_test.cl"
#endif

// What passes either of the others passes Fermat's test too.
typedef enum { kFermatTest, kTestInDoubles, kStrongTest } FirstTest;

static inline Wide number_at(Wide base, uint position) {
  return WIDE_FRAME ? wide_add(base, (Wide)(position, 0)) : (Wide)(base.x + position, 0);
}

LIMB_HELPER bool passes_first_test(FirstTest test, Wide n) {
#if DOUBLES
  if (test == kTestInDoubles) return passes_euler_test_in_doubles(n);
#endif
  // A word's own arithmetic is twice as fast as three limbs.
  if (n.y == 0) return passes_base_two(n.x);
  return test == kStrongTest ? wide_passes_base_two(n) : passes_fermat_test(n);
}

// A group's positions. Each work-item jumps over a strip of its own, and then over short pieces as long as
// any are left, so that all end at about the same time.
typedef struct {
  uint first;
  uint end;
  uint strip;
  uint piece;
  __local uint* taken;
} Span;

// The whole group calls it. A unit is `span` positions, from `first_offset` up to `end_offset`.
LOCAL_HELPER Span share_span(uint first_offset, uint end_offset, uint span, uint piece, Slice slice,
                             __local uint* taken) {
  const uint items = (uint)get_local_size(0);
  const uint first = first_offset + group_unit(slice) * span;
  const Span own = {first, first + min(span, end_offset - first), items == 1 ? span : span / items / 16 * 13,
                    piece, taken};
  if (get_local_id(0) == 0) *taken = items * own.strip;
  barrier(CLK_LOCAL_MEM_FENCE);
  return own;
}

// Each turn of the loop is one test, so that neighbouring work-items stay in step whatever they find.
// `counts` has the number of suspects and then of landings, which are listed only for the strong test.
LOCAL_HELPER void jump_over(FirstTest test, Span span, __global const uint* ordered, uint thinning, Wide base,
                            uint jump, __global uint* suspects, uint most_suspects, __global uint* landings,
                            uint most_landings, __global uint* counts) {
  uint from = min(add_sat(span.first, (uint)get_local_id(0) * span.strip), span.end);
  uint end = min(add_sat(from, span.strip), span.end);
  for (int bit = bits_below(from + jump, thinning); from < span.end;) {
    const int lowest = bits_below(from + 1, thinning);
    bit = highest_bit(ordered, bit, lowest);
    const bool exhausted = bit < lowest;
    const uint position = wheel_candidate((uint)max(bit, lowest) << thinning);
    const Wide n = number_at(base, position);
    if (exhausted) {
      append(from, suspects, most_suspects, counts);
      from += jump;
    } else if (passes_first_test(test, n)) {
      if (test == kStrongTest) append(position, landings, most_landings, counts + 1);
      from = position;
    } else {
      continue;
    }
    if (from >= end) {
      from = min(add_sat(span.first, atomic_add(span.taken, span.piece)), span.end);
      end = min(add_sat(from, span.piece), span.end);
    }
    bit = bits_below(from + jump, thinning);
  }
}

// Lands only on numbers that pass Fermat's test to base 2. The host must know the composites that do.
// `in_doubles` allows that test, for which all the numbers must have a fitting length.
__kernel void jump_by_fermat(__global const uint* restrict ordered, uint thinning, ulong low, ulong high,
                             uint first_offset, uint end_offset, uint span, uint piece, uint jump,
                             uint in_doubles, __global uint* restrict suspects, uint most_suspects,
                             __global uint* counts, Slice slice, __global uint* stamp) {
  __local uint taken;
  jump_over(DOUBLES && in_doubles ? kTestInDoubles : kFermatTest,
            share_span(first_offset, end_offset, span, piece, slice, &taken), ordered, thinning,
            (Wide)(low, high), jump, suspects, most_suspects, 0, 0, counts);
  sign_stamp(stamp);
}

// The same with the strong test to base 2. It lists its landings, and check_landings completes their tests.
__kernel void jump_and_list(__global const uint* restrict ordered, uint thinning, ulong low, ulong high,
                            uint first_offset, uint end_offset, uint span, uint piece, uint jump,
                            __global uint* restrict suspects, uint most_suspects,
                            __global uint* restrict landings, uint most_landings, __global uint* counts,
                            Slice slice, __global uint* stamp) {
  __local uint taken;
  jump_over(kStrongTest, share_span(first_offset, end_offset, span, piece, slice, &taken), ordered, thinning,
            (Wide)(low, high), jump, suspects, most_suspects, landings, most_landings, counts);
  sign_stamp(stamp);
}

// A unit is a landing.
__kernel void check_landings(__global const uint* restrict landings, ulong low, ulong high, uint jump,
                             __global uint* restrict suspects, uint most_suspects, __global uint* counts,
                             Slice slice, __global uint* stamp) {
  for (uint i = item_unit(slice); i < slice_end(slice); i += item_stride()) {
    if (!passes_further_tests(number_at((Wide)(low, high), landings[i])))
      append(sub_sat(landings[i], jump), suspects, most_suspects, counts);
  }
  sign_stamp(stamp);
}
