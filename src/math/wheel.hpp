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

}  // namespace gpuprimes
