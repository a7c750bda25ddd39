// The strong test to base 2.
#pragma once
#include "big_tests/ladder.cl"

#if (TEAMS ? 2 : 1) * LIMBS * LIMB_BITS <= 1 << SKIPPED_BITS
#error "R must exceed the first power of two"
#endif

// Takes the powers of 1 / 2, since the first of those is a single bit in Montgomery's form: that needs no
// remainder of R. A power stays a single bit until it is below the root of R, and then within 1.2 n.
__kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void climb_base_two(
    __global const ulong* numbers, uint words, uint count, uint team_size, uint limbs, uint top_bit,
    uint from_bit, uint to_bit, __global ulong* saved, __global uchar* verdicts, Slice slice,
    __global uint* stamp) {
  __local Digits board[BOARD_SIZE];
  Team own_team;
  Team* const team = &own_team;
  join_team(team, team_size, limbs, board);
  const uint index = index_of_team(team, slice);
  if (TEAMS || index < count) {
    const Words number = {numbers + min(index, count - 1) * words, words};
    Modulus n;
    load_modulus(team, &n, number);
    Exponent exponent;
    make_exponent(&exponent, number, ULONG_MAX);
    const uint most_twos = largest_among(team, ITEMS_IN_STEP, exponent.twos);

    Limb power[LIMBS];
    if (from_bit == top_bit) {
      const ulong leading =
          upsample(exponent_bits(&exponent, top_bit / 32 + 1), exponent_bits(&exponent, top_bit / 32));
      set_power_of_two(team, power, team->size * OWN_LIMBS * LIMB_BITS + (uint)(leading >> top_bit % 32));
    } else {
      EACH_LIMB(j) power[j] = as_limb(*saved_limb(team, saved, slice, j));
    }

    bool passes = false;
    uint bits = exponent_bits(&exponent, (from_bit - 1) / 32);
    uint bit = from_bit;
#if !TEAMS && UNROLLED
    // Short numbers gain 4% from a loop with nothing but squares. It leaves the steps that may compare.
    for (const uint last = max(max(most_twos, 7u), to_bit) + 1; bit > last;) {
      const uint lowest = max((bit - 1) / 32 * 32, last);
#pragma unroll 1
      for (uint ahead = bits << (31 - (bit - 1) % 32); bit > lowest; --bit, ahead *= 2)
        square_and_shift(team, &n, power, power, ahead >> 31);
      bits = exponent_bits(&exponent, (bit - 1) / 32);
    }
#endif
    do {
      --bit;
      square_and_shift(team, &n, power, power, bits >> bit % 32 & 1);
      if (bit % 32 == 0) bits = exponent_bits(&exponent, bit / 32 - 1);
      if (bit > most_twos) continue;
      Limb plain[LIMBS];
      plain_value(team, &n, plain, power);
      passes |= equals(team, plain, -1) & (bit <= exponent.twos);
      passes |= equals(team, plain, 1) & (bit == exponent.twos);
    } while (bit > to_bit);

    if (to_bit > 1) EACH_LIMB(j) * saved_limb(team, saved, slice, j) = as_digits(power[j]);
    if (team->place == 0 && index < count && (passes || from_bit == top_bit)) verdicts[index] = passes;
  }
  sign_stamp(stamp);
}
