// The eight residues modulo 30 that a prime above 5 can leave: 1, 7, 11, 13, 17, 19, 23, 29.
#pragma once

static inline uint wheel_residue(uint index) { return (uint)(0x1d1713110d0b0701UL >> (index * 8)) & 255u; }

// The inverse of wheel_residue, for residues on the wheel.
static inline uint wheel_index(uint residue) { return (residue * 17u) >> 6; }

// The candidates in ascending order: 1, 7, ..., 29, 31, 37, ...
static inline uint wheel_candidate(uint index) { return index / 8 * 30 + wheel_residue(index % 8); }
