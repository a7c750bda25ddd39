// Primes with so many hits in a segment that work-items share them, free of bank conflicts.
//
// Their first hits are found once, in parallel, and staged in local memory as p * 65536 + hit.
// So they are below STAGED_PRIME_LIMIT.
#pragma once
#include "common/local_helper.cl"
#include "sieve/segment.cl"
#include "sieve/sieving_primes.cl"

static inline uint staged_prime(uint staged) { return staged >> 16; }
static inline uint staged_hit(uint staged) { return staged & 0xffffu; }

LOCAL_HELPER void stage_primes(__local uint* staged, PrimeTable primes, uint end, ulong low) {
  for (uint i = (uint)get_local_id(0); i < end; i += GROUP_SIZE) {
    staged[i] = primes.entries[i].prime << 16 | first_hit(low, primes, i);
  }
}

#if GROUP_SIZE == 1
// A lone work-item is a CPU core, whose vectors take the place of a group: they mark a row at a time.
// Each element keeps the bit of its word that the prime hits next, which is 32 or more if it misses the word.
LOCAL_HELPER void mark_by_group(Segment segment, __local const uint* staged, uint first, uint end) {
  __local uint8* vectors = (__local uint8*)segment.words;
  for (uint i = first; i < end; ++i) {
    const uint p = staged_prime(staged[i]);
    const uint hit = staged_hit(staged[i]);
    const uint inverse_of_32 = (p * ((0 - (uint)inverse_mod_word(p)) % 32) + 1) / 32;
    uint phases[ROW_WORDS];
    phases[0] = hit * inverse_of_32 % p;
    for (uint column = 1; column < ROW_WORDS; ++column) {
      const uint next = phases[column - 1] - inverse_of_32;
      phases[column] = min(next, next + p);
    }
    uint8 bits[4];
    for (uint part = 0; part < 4; ++part) bits[part] = vload8(part, phases);

    // A first hit beyond p has skipped the prime itself, which must stay as it is.
    const uint own_word = hit >= p ? word_of(hit - p) : 0;
    const uint spared = hit >= p ? mask_of(hit - p) & ~segment.words[own_word] : 0;
    for (uint vector = 0; vector < segment.end / 32; vector += 4) {
#pragma unroll
      for (uint part = 0; part < 4; ++part) {
        vectors[vector + part] |= ((uint8)(1) << bits[part]) & as_uint8(as_int8(bits[part]) < 32);
        bits[part] = min(bits[part] - 32, bits[part] - 32 + p);
      }
    }
    segment.words[own_word] &= ~spared;
  }
}
#else
// The whole group takes a prime. Every 1024th multiple has the same column and bit, p rows further down.
LOCAL_HELPER void mark_by_group(Segment segment, __local const uint* staged, uint first, uint end) {
  for (uint i = first; i < end; ++i) {
    const uint p = staged_prime(staged[i]);
    const uint step = p * ROW_BYTES;
    for (uint turn = 0; turn < (ROW_BITS + GROUP_SIZE - 1) / GROUP_SIZE; ++turn) {
      const uint multiple = turn * GROUP_SIZE + (uint)get_local_id(0);
      const uint position = position_of(segment, staged_hit(staged[i]) + multiple * p);
      const uint mask = mask_of(position);
      uint address = address_of(position);
#pragma unroll 1
      while ((int)address < (int)(segment.end - 3 * step)) {
#pragma unroll
        for (uint hit = 0; hit < 4; ++hit, address += step) set_bits(segment, address, mask);
      }
#pragma unroll
      for (uint hit = 0; hit < 3; ++hit, address += step) {
        if (address < segment.end) set_bits(segment, address, mask);
      }
    }
  }
}

#endif

// A team takes a prime. Every 32nd multiple has the same column, and its bit moves round by p.
LOCAL_HELPER void mark_by_team(Segment segment, __local const uint* staged, uint first, uint end) {
#pragma unroll 1
  for (uint i = first + (uint)get_local_id(0) / TEAM_SIZE; i < end; i += GROUP_SIZE / TEAM_SIZE) {
    const uint entry = staged[i];
    const uint p = staged_prime(entry);
    const uint step = 4 * p;
    for (uint turn = 0; turn < ROW_WORDS / TEAM_SIZE; ++turn) {
      const uint multiple = turn * TEAM_SIZE + (uint)get_local_id(0) % TEAM_SIZE;
      const uint position = position_of(segment, staged_hit(entry) + multiple * p);
      const uint column = position << 2;
      uint row = position >> 3;
      uint mask = mask_of(position);
#pragma unroll 1
      while ((int)row < (int)(segment.end - 7 * step)) {
#pragma unroll
        for (uint hit = 0; hit < 8; ++hit, row += step, mask = rotate(mask, p)) {
          set_bits(segment, join_address(row, column), mask);
        }
      }
#pragma unroll 1
      for (; row < segment.end; row += step, mask = rotate(mask, p)) {
        set_bits(segment, join_address(row, column), mask);
      }
    }
  }
}
