// A table of primes with two words for each 32 wheel candidates: the number of primes before them, and a
// bit for each that is prime.
#pragma once

// How many candidates are at most n. The constant has a bit for each residue on the wheel.
static inline uint candidates_through(uint n) { return n / 30 * 8 + popcount(0x208a2882u << (31 - n % 30)); }

// The bits of its word that come before the candidate with this index.
static inline uint bits_before(uint index) { return (1u << index % 32) - 1; }

// The primes of the table up to this distance from its base.
static inline uint primes_through(__global const uint2* table, uint offset) {
  const uint index = candidates_through(offset);
  const uint2 word = table[index / 32];
  return word.x + popcount(word.y & bits_before(index));
}
