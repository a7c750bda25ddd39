#pragma once

#include <string>

#include "common/limbs.h"
#include "core/integers.hpp"

namespace gpuprimes::opencl {

/// How many limbs kernels/common/wide_primality.cl needs for the numbers up to `last`.
inline uint64_t limbs_for(u128 last) {
  return std::max<uint64_t>(LIMBS_FOR_BITS(static_cast<uint64_t>(bit_length(last))), 3);
}

/// The largest number that so many limbs take.
inline u128 largest_with_limbs(uint64_t limbs) {
  return kMax128 >> (128 - std::min<uint64_t>(limbs * LIMB_BITS - SPARE_BITS, 128));
}

inline std::string frame_define(bool wide) { return wide ? "-DWIDE_FRAME=1" : "-DWIDE_FRAME=0"; }
inline std::string limbs_define(uint64_t limbs) { return "-DLIMBS=" + std::to_string(limbs) + "u"; }

}  // namespace gpuprimes::opencl
