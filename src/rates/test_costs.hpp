#pragma once

#include "common/limbs.h"
#include "math/primality/big_primality.hpp"
#include "rates/rates.hpp"

namespace gpuprimes {

/// The nanoseconds that the primality test of a number of so many bits takes one core, or a whole GPU.
struct TestCosts {
  /// Of kAlwaysProvenBelow.
  static constexpr double kProvenBits = 81.456;
  /// Of FIRST_CRAMPED in the kernels.
  static constexpr double kRoomyBits = 60.83;

  TestCosts(const Machine& machine, double bits) {
    const uint64_t whole_bits = static_cast<uint64_t>(bits) + 1;
    if (whole_bits > 128) {
      base_two = bits * machine[rates::kBigBit] + bits * bits * bits * machine[rates::kBigCube];
      const size_t at_once = big_tests_at_once(whole_bits);
      if (machine.is_host() && at_once == 1) base_two *= machine[rates::kWithoutIfma];
      confirmation = base_two * machine[rates::kBigConfirmation];
      // A core takes several big numbers in the time of one.
      alone = machine.is_gpu() ? bits * bits * machine[rates::kBigWait]
                               : base_two * static_cast<double>(at_once - 1) / 2;
      if (machine.is_gpu())
        last_confirmation = TestCosts(machine.host(), bits).for_few(1) * rates::kBigConfirmation.host;
      return;
    }
    const bool is_word = whole_bits <= 64;
    // The host has two words for any wide number.
    const uint64_t whole_limbs = machine.is_host() ? 3 : std::max<uint64_t>(LIMBS_FOR_BITS(whole_bits), 3);
    const double limbs = static_cast<double>(whole_limbs);
    const double step = is_word ? machine[bits < kRoomyBits ? rates::kRoomyWordStep : rates::kWordStep]
                                : machine[rates::kWideStep] * limbs * limbs / 9;
    base_two = static_cast<double>(whole_bits) * step;
    confirmation = base_two * machine[is_word              ? rates::kWordConfirmation
                                      : bits < kProvenBits ? rates::kProvenConfirmation
                                                           : rates::kProbableConfirmation];
  }

  /// What the last few tests of a batch add, since they leave most of the machine idle.
  [[nodiscard]] double waiting() const { return alone * (1 + confirmation / base_two); }
  /// The same in a wheel search, where the host confirms a GPU's last few primes if it is quicker.
  [[nodiscard]] double waiting_in_search() const { return std::min(waiting(), alone + last_confirmation); }
  /// So many tests to base 2 on one core, where one alone takes about as long as half a set abreast.
  [[nodiscard]] double for_few(size_t tests) const {
    return std::max(static_cast<double>(tests) * base_two, alone);
  }

  double base_two;      ///< Which nearly every composite fails.
  double confirmation;  ///< The further tests that a prime gets.
  double alone = 0;     ///< What a test to base 2 wastes, if there are too few to fill the machine.
  double last_confirmation = std::numeric_limits<double>::infinity();
};

}  // namespace gpuprimes
