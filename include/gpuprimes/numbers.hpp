// Questions about one number. They need no Engine, run on the calling thread, and may be asked from any.
//
// Each takes a built-in integer of up to 64 bits, which is the fastest, or an Integer. From
// kAlwaysProvenBelow on, "prime" means that a number passes the Baillie-PSW test. What has no answer throws
// an Error of the kind invalid_argument.
#pragma once

#include <cstdint>
#include <vector>

#include "gpuprimes/export.h"
#include "gpuprimes/types.hpp"

namespace gpuprimes {
namespace detail {

GPUPRIMES_API bool is_prime_word(std::uint64_t number);
GPUPRIMES_API std::uint64_t next_prime_word(std::uint64_t above);
GPUPRIMES_API std::uint64_t prev_prime_word(std::uint64_t below);
GPUPRIMES_API std::vector<std::uint64_t> factor_word(std::uint64_t number);

}  // namespace detail

[[nodiscard]] bool is_prime(detail::Word auto number) {
  return detail::is_prime_word(detail::from_zero(number));
}
[[nodiscard]] GPUPRIMES_API bool is_prime(const Integer& number);

/// The first of these throws if the prime would pass 2^64.
[[nodiscard]] std::uint64_t next_prime(detail::Word auto above) {
  return detail::next_prime_word(detail::from_zero(above));
}
[[nodiscard]] GPUPRIMES_API Integer next_prime(const Integer& above);

[[nodiscard]] std::uint64_t prev_prime(detail::Word auto below) {
  return detail::prev_prime_word(detail::from_zero(below));
}
[[nodiscard]] GPUPRIMES_API Integer prev_prime(const Integer& below);

/// The prime factors, ascending and with repeats. There are none for 0 and 1. From 2^128 on this may take
/// years; Engine::try_to_factor can give up.
[[nodiscard]] std::vector<std::uint64_t> factor(detail::Word auto number) {
  return detail::factor_word(Integer(number).word(0));
}
[[nodiscard]] GPUPRIMES_API std::vector<Integer> factor(const Integer& number);

}  // namespace gpuprimes
