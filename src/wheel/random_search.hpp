// Random matches. random_search.cpp explains the method.
#pragma once

#include "wheel/search.hpp"

namespace gpuprimes::wheel {

/// Chance that can be drawn again, by any worker and in any order.
class Dice {
 public:
  using Key = std::vector<uint64_t>;
  static constexpr size_t kKeyWords = 4;

  /// What a draw is for. Draws for different uses are independent.
  enum class Use { start, period, choice_among_matches };

  Dice(const Key& key, u128 attempt, Use use = Use::start);
  /// The bound is not 0.
  Integer below(const Integer& bound);
  uint64_t word_below(uint64_t bound);

 private:
  uint64_t next_word();

  std::array<uint64_t, kKeyWords + 4> state_{};
};

/// An endless row of attempts, each with room for 2^length_bits starts. Position i stands for 2^shift of
/// those places, and the items are Matches whose index is their place.
struct RandomSearch {
  /// The product of the primes to 23. A single start's index is drawn as a rest and a quotient by it, so that
  /// the rest alone rules most starts out.
  static constexpr uint64_t kPeriod = 223'092'870;

  Constellation constellation{};
  Integer first{};  ///< The first start of the range,
  Integer count{};  ///< and how many it has.
  Dice::Key key{};
  uint64_t length_bits = 0;
  uint64_t shift = 0;
  Integer periods{};  ///< So many hold all the starts, if those are drawn singly.

  /// The range must be expected to hold some dozens of matches. Its sizes depend on nothing but the question.
  static RandomSearch of(const Constellation& constellation, Integer first, Integer count, Dice::Key key);
  void fields(auto& words) {
    words(constellation, first, count, key, length_bits, shift, periods);
    words.require(is_sound());
  }
  [[nodiscard]] bool is_sound() const;

  [[nodiscard]] Integer last() const { return first + constellation.modulus * (count - 1); }
  [[nodiscard]] Integer largest_member() const { return constellation.largest_member(last()); }
  /// Whether each attempt is one start, and not a residue class.
  [[nodiscard]] bool draws_singly() const { return length_bits == 0; }
  /// Single starts below 2^128 take longer to draw than to test, so a device would gain nothing.
  [[nodiscard]] bool suits_devices() const { return !draws_singly() || is_big(largest_member()); }
  /// The starts that it tries, which may be none, and their class.
  [[nodiscard]] Search attempt(u128 number) const;
  /// A single start may lie beyond the range, and is then no match.
  [[nodiscard]] Integer start_at(u128 place) const;
  [[nodiscard]] uint64_t rest_of_single_start(u128 place) const;
};

}  // namespace gpuprimes::wheel
