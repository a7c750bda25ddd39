#include "core/integers.hpp"

#include <array>

namespace gpuprimes {

std::string to_string(Uint128 value) {
  if (value.high == 0) return std::to_string(value.low);
  std::array<uint64_t, 4> limbs = {value.high >> 32U, value.high & kMax32, value.low >> 32U,
                                   value.low & kMax32};
  std::string digits;
  while (limbs != std::array<uint64_t, 4>{}) {
    uint64_t carry = 0;
    for (uint64_t& limb : limbs) {
      limb += carry << 32U;
      carry = limb % 10;
      limb /= 10;
    }
    digits.insert(digits.begin(), static_cast<char>('0' + carry));
  }
  return digits;
}

}  // namespace gpuprimes
