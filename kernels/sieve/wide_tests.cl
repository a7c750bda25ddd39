// Tests one member of each survivor in the wheel-30 planes of a wide frame, and clears those that fail.
//
// A unit is a word, which has one writer. A work-item goes on to its next word as soon as one is done, so
// that all its neighbours are always in a test too. `low` and `high` make the number of the planes' base.
#include "common/launch.cl"
#include "common/wide_primality.cl"
#include "sieve/planes.cl"

LIMB_HELPER void keep_passing(bool further, __global uint* planes, __global const uint* plane_table,
                              uint rows, Wide base, __global const uint* member_offsets, uint members,
                              uint member, Slice slice) {
  const uint plane_words = rows * ROW_WORDS;
  uint word = item_unit(slice);
  uint untested = word < slice_end(slice) ? planes[word] : 0;
  for (;;) {
    while (untested == 0 && (word += item_stride()) < slice_end(slice)) untested = planes[word];
    if (untested == 0) return;
    const uint bit = take_bit(&untested);
    const uint entry = plane_table[word / plane_words];
    const ulong start =
        (ulong)(first_bit_of(word % plane_words) + bit * ROW_WORDS) * 30 + plane_residue(entry);
    const Wide n = wide_add(base, (Wide)(start + member_offsets[plane_pattern(entry) * members + member], 0));
    if (!(further ? passes_further_tests(n) : wide_passes_base_two(n))) planes[word] &= ~(1u << bit);
  }
}

__kernel void test_base_two(__global uint* planes, __global const uint* restrict plane_table, uint rows,
                            ulong low, ulong high, __global const uint* restrict member_offsets, uint members,
                            uint member, Slice slice, __global uint* stamp) {
  keep_passing(false, planes, plane_table, rows, (Wide)(low, high), member_offsets, members, member, slice);
  sign_stamp(stamp);
}

__kernel void test_further(__global uint* planes, __global const uint* restrict plane_table, uint rows,
                           ulong low, ulong high, __global const uint* restrict member_offsets, uint members,
                           uint member, Slice slice, __global uint* stamp) {
  keep_passing(true, planes, plane_table, rows, (Wide)(low, high), member_offsets, members, member, slice);
  sign_stamp(stamp);
}
