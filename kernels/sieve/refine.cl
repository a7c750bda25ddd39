// Filters that look at each survivor in the planes, and clear those that fail. Each word has one writer.
#include "common/launch.cl"
#include "common/primality.cl"
#include "sieve/planes.cl"

// Keeps the numbers that leave `residue`. The members from `first_tested` on were sieved by small primes
// only, or not at all, and must pass the primality test. A unit is a word.
__kernel void refine(__global uint* planes, __global const uint* restrict plane_table, uint first_plane,
                     uint rows, ulong base, uint wheel, ulong modulus, ulong residue, uint first_tested,
                     __global const uint* restrict member_offsets, uint members, Slice slice,
                     __global uint* stamp) {
  const uint plane_words = rows * ROW_WORDS;
  for (uint i = item_unit(slice); i < slice_end(slice); i += item_stride()) {
    const uint entry = plane_table[first_plane + i / plane_words];
    __global const uint* offsets = member_offsets + plane_pattern(entry) * members;
    const ulong word_start = base + plane_residue(entry) + (ulong)first_bit_of(i % plane_words) * wheel;
    uint kept = 0;
    for (uint bits = planes[i]; bits != 0;) {
      const uint bit = take_bit(&bits);
      const ulong n = word_start + bit * ROW_WORDS * wheel;
      bool keep = modulus == 1 || n % modulus == residue;
      for (uint member = first_tested; keep && member < members; ++member)
        keep = is_odd_prime(n + offsets[member]);
      kept |= (uint)keep << bit;
    }
    planes[i] = kept;
  }
  sign_stamp(stamp);
}
