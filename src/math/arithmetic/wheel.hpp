// The eight residues modulo 30 that a prime above 5 can leave.
#pragma once

#include <array>

#include "core/integers.hpp"

namespace gpuprimes {

inline constexpr uint64_t kWheel = 30;
inline constexpr std::array<uint64_t, 3> kWheelPrimes = {2, 3, 5};
inline constexpr std::array<uint32_t, 8> kWheelResidues = {1, 7, 11, 13, 17, 19, 23, 29};

/// For each residue, its bit in a byte of eight candidates, or 0 if it is off the wheel.
inline constexpr std::array<uint8_t, kWheel> kWheelBit = [] {
  std::array<uint8_t, kWheel> bits{};
  for (size_t i = 0; i < kWheelResidues.size(); ++i) bits[kWheelResidues[i]] = static_cast<uint8_t>(1U << i);
  return bits;
}();

/// The candidates are the numbers on the wheel, in order: 1, 7, 11, ...
constexpr uint64_t candidate(uint64_t index) { return index / 8 * kWheel + kWheelResidues[index % 8]; }

/// Also the index of the first candidate above n.
inline uint64_t candidates_through(uint64_t n) {
  static constexpr std::array<uint8_t, kWheel> kThrough = [] {
    std::array<uint8_t, kWheel> counts{};
    for (size_t i = 1; i < kWheel; ++i)
      counts[i] = static_cast<uint8_t>(counts[i - 1] + (kWheelBit[i] != 0 ? 1 : 0));
    return counts;
  }();
  return n / kWheel * 8 + kThrough[n % kWheel];
}

/// Also the index of the first candidate from n on.
inline uint64_t candidates_below(uint64_t n) { return n == 0 ? 0 : candidates_through(n - 1); }

}  // namespace gpuprimes
