// Factoring one number from 2^128 on. Small primes are divided out first. Then the smallest part that is left
// is tested, searched by curves, and sieved once curves have had their share of what that would take. Parts
// below 2^128 go to math/factoring/factoring.hpp.
#pragma once

#include "big_factors/curve_search.hpp"

namespace gpuprimes {

/// What the quadratic sieve may take.
uint64_t memory_for_sieving(const Options& options);

/// The time of a sieve, over that for a number of 160 bits.
double sieving_effort(size_t bits);

/// The curves that the host tries before it sieves, in about a fifth of the time that the sieve would take.
/// They are kMostCurves for a number that it cannot sieve in so much memory.
uint64_t curves_before_sieving(size_t bits, uint64_t memory);

/// Whether one thread sieves such a number in a fraction of a second.
bool is_quickly_sieved(size_t bits, uint64_t memory);

class BigFactoring {
 public:
  /// The primes and the rests multiply to the number. Checkpoints hold this.
  struct State {
    struct Rest {
      Integer value;
      uint64_t next_curve = 0;
      bool is_composite = false;  ///< It has failed the test, and if it is big it is no power.

      void fields(auto& words) { words(value, next_curve, is_composite); }
    };

    std::vector<Integer> primes;  ///< Ascending. None divides a rest.
    std::vector<Rest> rests;      ///< Ascending.

    void fields(auto& words) { words(primes, rests); }
  };

  /// Which steps may be taken.
  enum class Reach {
    first,  ///< No curves but the first few, and no sieving.
    quick,  ///< Those of a fraction of a second.
    all,
  };

  /// How the work is done.
  struct Means {
    std::function<void(const CurveTask&, Consumer&)> try_curves;
    std::function<void(const Task&, Consumer&)> sieve;
    StopCheck check_stop;
    uint64_t memory = kMax64;  ///< A number whose sieve needs more is left to curves.
    /// Hears what is known of the first rest, while that is searched.
    std::function<void(size_t cleared_bits, double sieved)> on_progress = [](size_t, double) {};
    /// Asked before sieving: how many curves a device would try in the time that the host takes for so many.
    std::function<uint64_t(size_t bits, uint64_t curves)> curves_in_time_of = [](size_t, uint64_t curves) {
      return curves;
    };
    Reach reach = Reach::all;

    [[nodiscard]] static Means on_this_thread(const StopCheck& check_stop, uint64_t memory);
  };

  explicit BigFactoring(Integer number);

  /// False if nothing is left that the means would do. Whatever it throws, the state stays true.
  bool step(const Means& means);
  /// The part that curves would search next, if one is known to be composite.
  [[nodiscard]] const State::Rest* rest_for_curves() const;
  /// For curves that were tried on that part, beside any before: they gave this divisor, which may be 1.
  void take_outcome(Range curves, const Integer& divisor);
  /// Whether the state could be this number's.
  [[nodiscard]] bool is_sound() const;
  [[nodiscard]] Factoring report() const;

  State state;

 private:
  void take_prime(const Integer& prime);
  void split_first(const Integer& divisor);
  void examine_first(const StopCheck& check_stop);
  void try_curves_to(uint64_t end, const Means& means);
  void sieve_first(const Means& means);

  Integer number_;
};

}  // namespace gpuprimes
