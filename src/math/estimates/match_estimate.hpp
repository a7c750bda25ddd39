// How often a constellation matches, by the conjecture of Hardy and Littlewood.
#pragma once

#include "math/patterns/constellation.hpp"

namespace gpuprimes {

/// For one pattern. Shares are of the starts in its residue class.
class PatternOdds {
 public:
  /// Each larger prime is taken to strike as many classes as there are members.
  static constexpr uint32_t kExactBelow = 1024;

  struct Strike {
    uint32_t prime;
    uint32_t classes;
    double survival;  ///< After this prime and all before it.
  };

  PatternOdds(const Constellation& constellation, Forms pattern);

  [[nodiscard]] const Forms& pattern() const { return pattern_; }
  /// Of the primes below kExactBelow that do not divide the modulus. A primorial may leave none.
  [[nodiscard]] const std::vector<Strike>& strikes() const { return strikes_; }
  [[nodiscard]] bool is_finite() const { return is_finite_; }
  /// The share that no prime up to `depth` strikes.
  [[nodiscard]] double survival(double depth) const;
  /// The share that matches, near a start whose logarithm to base 2 is this.
  [[nodiscard]] double match_share(double bits) const;
  /// The chance that a member of that size is prime, given that no prime up to `depth` divides it.
  [[nodiscard]] static double chance_of_prime(double bits, double depth);

 private:
  Forms pattern_;
  std::vector<Strike> strikes_;
  bool is_finite_;
  double exact_survival_;  ///< After all the strikes.
};

class MatchOdds {
 public:
  explicit MatchOdds(const Constellation& constellation);

  [[nodiscard]] const std::vector<PatternOdds>& patterns() const { return patterns_; }
  /// These two add up the patterns' shares.
  [[nodiscard]] double survival(double depth) const;
  [[nodiscard]] double share_with_prime_members(double bits) const;
  /// Less than that, if the members must be consecutive primes.
  [[nodiscard]] double match_share(double bits) const;
  /// Too low where members are below about 1e5.
  [[nodiscard]] double expected(const Starts& starts) const;
  /// How many of the starts it takes to expect so many matches, from 1 to all.
  [[nodiscard]] u128 starts_for(double matches, const Starts& starts) const;

 private:
  Integer modulus_;
  std::vector<PatternOdds> patterns_;
  double room_between_ = 0;  ///< Numbers that must be composite, if the members are to be consecutive.
};

/// For a range, whose members may be too large for any search.
double estimate_matches(const IntegerRange& range, const Filter& filter);

/// The count as an integer, clamped to lie from 1 to `most`.
inline u128 count_near(double count, u128 most) {
  return count >= static_cast<double>(most) ? most : std::min(static_cast<u128>(std::max(count, 1.0)), most);
}

}  // namespace gpuprimes
