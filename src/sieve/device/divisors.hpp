#pragma once

#include <span>
#include <vector>

#include "common/division.h"
#include "math/montgomery.hpp"

namespace gpuprimes {

inline std::vector<Divisor> as_divisors(std::span<const uint32_t> odd_primes) {
  std::vector<Divisor> divisors(odd_primes.size());
  std::ranges::transform(odd_primes, divisors.begin(), [](uint64_t prime) {
    return Divisor{prime, inverse_mod_word(prime)};
  });
  return divisors;
}

}  // namespace gpuprimes
