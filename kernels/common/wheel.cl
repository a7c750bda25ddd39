// The eight residues modulo 30 that a prime above 5 can leave: 1, 7, 11, 13, 17, 19, 23, 29.
#pragma once

// Half of a residue, rounded down, fits four bits, so one word holds them all.
static inline uint wheel_half_residue(uint index) { return (0xeb986530u >> (4 * index % 32)) & 15u; }
static inline uint wheel_residue(uint index) { return 2 * wheel_half_residue(index) + 1; }

// The inverse of wheel_residue, for residues on the wheel.
static inline uint wheel_index(uint residue) { return (residue * 17u) >> 6; }

// The candidates in ascending order: 1, 7, ..., 29, 31, 37, ...
static inline uint wheel_half_candidate(uint index) { return index / 8 * 15 + wheel_half_residue(index); }
static inline uint wheel_candidate(uint index) { return 2 * wheel_half_candidate(index) + 1; }
