// One curve on a big number, in a ring that either multiplies or writes down what a device is to multiply.
#pragma once

#include "big_factors/curve_schedule.hpp"
#include "math/factoring/curve_points.hpp"
#include "sieve/host/prime_walk.hpp"

namespace gpuprimes {

template <typename Ring>
class RingCurve {
 public:
  using Value = typename Ring::Value;

  /// Sees the product each time that it grows.
  using Watch = std::function<void(const Value&)>;

  RingCurve(Ring& ring, Value one, const std::array<Value, CURVE_INPUTS>& inputs, uint64_t first_bound,
            Watch watch = {})
      : machine_{ring, std::move(one), std::move(watch)},
        curve_(machine_, inputs),
        first_bound_(first_bound) {}

  /// Of all that it has gathered. A factor that the curve has found divides it.
  [[nodiscard]] const Value& product() const { return machine_.product; }

  void take_first_stage(const StopCheck& check_stop) {
    curve_.first_stage(first_bound_, *chains_to(first_bound_, check_stop));
  }

  void take_second_stage(const SecondStage& stage) {
    PrimeWalk walk({first_bound_ + 1, (stage.giants + 2) * stage.stride}, false);
    std::span<const uint64_t> primes;
    curve_.second_stage(stage, [&] {
      while (primes.empty() && walk.rest()) primes = walk.next_block();
      return primes.empty() ? kMax64 : std::exchange(primes, primes.subspan(1)).front();
    });
  }

 private:
  struct Machine {
    using Value = typename Ring::Value;
    using Point = std::array<Value, 2>;

    Value multiply(const Value& a, const Value& b) { return ring.multiply(a, b); }
    void gather(const Value& a, const Value& b) {
      product = ring.multiply(ring.subtract(a, b), product);
      if (watch) watch(product);
    }
    Point twice(const Point& p, const Value& numerator, const Value& denominator) {
      return doubled_point(ring, p, numerator, denominator);
    }
    Point sum(const Point& p, const Point& q, const Point& difference) {
      return point_sum(ring, p, q, difference);
    }

    Ring& ring;
    Value product;
    Watch watch;
  };

  Machine machine_;
  Curve<Machine> curve_;
  uint64_t first_bound_;
};

}  // namespace gpuprimes
