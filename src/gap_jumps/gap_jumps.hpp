// A search for large gaps by jumps. gap_jumps.cpp explains the method.
#pragma once

#include "math/arithmetic/wheel.hpp"
#include "math/patterns/frame.hpp"
#include "runtime/task.hpp"

namespace gpuprimes {

/// Positions are lower primes, and items are the gaps of at least `smallest` that have both ends in `range`.
struct GapJumps {
  /// The tests take no smaller numbers.
  static constexpr uint64_t kLeastNumber = 1000;

  Range range{};
  Frame frame{};
  uint64_t smallest = 2;
  /// With the pseudoprimes known, Fermat's test decides where a jump lands. Otherwise each landing gets the
  /// full test.
  bool knows_pseudoprimes = false;
  std::vector<uint64_t> pseudoprimes{};  ///< What a PseudoprimeSearch of the range found.

  void fields(auto& words) {
    words(range, frame, smallest, knows_pseudoprimes, pseudoprimes);
    words.require(is_sound());
  }
  [[nodiscard]] bool is_sound() const;

  [[nodiscard]] bool is_big() const { return frame.is_big_at(range.last); }
  [[nodiscard]] uint64_t jump() const;
  /// To base 2.
  [[nodiscard]] double tests_per_jump() const;
  /// The fewest numbers that a thread of the host takes at a time.
  [[nodiscard]] uint64_t host_window() const;
  /// The share of jumps that find no prime in so many of wheel 30's planes.
  [[nodiscard]] double failure_rate(uint64_t planes) const;
  /// The fewest planes that are worth sieving, on a GPU or on any other machine.
  [[nodiscard]] uint64_t planes(bool on_gpu) const;

  /// The same jumps as a worker's, among all numbers and with the full test.
  void append_gaps(Range lowers, std::vector<Gap>& gaps, const StopCheck& check_stop) const;
  /// Each suspect is the first of jump() positions. No large gap starts elsewhere among `lowers`, unless a
  /// known pseudoprime hides it.
  [[nodiscard]] PartOf<Gap> look_closely(Range lowers, std::vector<uint64_t> suspects, uint64_t threads,
                                         const StopCheck& check_stop) const;
};

}  // namespace gpuprimes
