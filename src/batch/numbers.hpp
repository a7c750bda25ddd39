// Given numbers have either of two types, uint64_t and Uint128. These let one template serve both.
#pragma once

#include <algorithm>

#include "core/integers.hpp"

namespace gpuprimes {

/// The 64-bit words of one number.
template <typename Number>
inline constexpr uint64_t kWordsIn = std::is_same_v<Number, Uint128> ? 2 : 1;

inline u128 value_of(uint64_t number) { return number; }
inline u128 value_of(Uint128 number) { return from_public(number); }

/// The total of `cost_of` over the numbers, judged by an even sample.
template <typename Numbers, typename Cost>
double total_cost(const Numbers& numbers, const Cost& cost_of) {
  const uint64_t stride = numbers.size() / 61 + 1;
  double total = 0;
  for (uint64_t i = 0; i < numbers.size(); i += stride)
    total +=
        cost_of(value_of(numbers[i])) * static_cast<double>(std::min<uint64_t>(stride, numbers.size() - i));
  return total;
}

}  // namespace gpuprimes
