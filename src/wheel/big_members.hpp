// Tests the members of candidates from 2^128 on, for the host and for the last few on a device.
#pragma once

#include "math/primality/big_primality.hpp"
#include "wheel/block.hpp"

namespace gpuprimes::wheel {

/// Gives 1 for each number that passes.
using TakeBigTest = std::function<std::vector<uint8_t>(BigTest, std::span<const Integer>)>;

/// Where a candidate of this offset starts.
using StartAt = std::function<Integer(u128 offset)>;

/// A match passes so many steps: each member's test to base 2, and then each member's Lucas test.
inline size_t big_steps(const Forms& pattern) { return 2 * pattern.size(); }
inline BigTest test_of_step(const Forms& pattern, size_t step) {
  return step < pattern.size() ? BigTest::base_two : BigTest::lucas;
}
inline LinearForm form_of_step(const Forms& pattern, size_t step) { return pattern[step % pattern.size()]; }

/// Keeps the offsets that pass the steps from `first_step` on. `take` tests `at_once` numbers in the time of
/// one, so where few candidates are left, several of their members are tested side by side.
void keep_big_matches(const Forms& pattern, const StartAt& start_at, size_t at_once, const TakeBigTest& take,
                      std::vector<u128>& offsets, size_t first_step = 0);
/// The same with the host's tests, for members of up to so many bits.
void keep_big_matches_on_host(const Forms& pattern, const StartAt& start_at, size_t bits,
                              const StopCheck& check_stop, std::vector<u128>& offsets);

}  // namespace gpuprimes::wheel
