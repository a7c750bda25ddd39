// What lets one piece of code take the values of Engine and of WideEngine.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "gpuprimes/wide.hpp"

#include "core/integers.hpp"

namespace gpuprimes::cli {

/// As a number that has arithmetic.
[[nodiscard]] inline uint64_t native(uint64_t value) { return value; }
[[nodiscard]] inline u128 native(Uint128 value) { return from_public(value); }
template <typename Value>
[[nodiscard]] std::optional<u128> native(std::optional<Value> value) {
  return value ? std::optional<u128>(native(*value)) : std::nullopt;
}
template <typename Value>
using Native = decltype(native(std::declval<Value>()));

[[nodiscard]] inline std::string decimal_text(uint64_t value) { return std::to_string(value); }
[[nodiscard]] inline std::string decimal_text(u128 value) { return to_string(to_public(value)); }
[[nodiscard]] inline std::string decimal_text(Uint128 value) { return to_string(value); }
[[nodiscard]] inline std::string decimal_text(Uint192 value) { return to_decimal(value); }

[[nodiscard]] inline bool fits_word(Uint128 value) { return value.high == 0; }
[[nodiscard]] inline bool fits_word(Uint192 value) { return value.middle == 0 && value.high == 0; }

}  // namespace gpuprimes::cli
