// The elliptic curve method on the host, for a number of any size.
#pragma once

#include <optional>

#include "big_factors/curve_schedule.hpp"
#include "core/stop_check.hpp"
#include "math/arithmetic/shared_residues.hpp"

namespace gpuprimes {

class BigCurves {
 public:
  struct Find {
    uint64_t curve;
    Integer divisor;  ///< A proper one.
  };

  /// Each of the ring's lanes has the modulus n, which is 2^128 or more.
  BigCurves(mpz_class n, std::unique_ptr<BigRing> ring);
  /// In the fastest ring.
  explicit BigCurves(const Integer& n);

  [[nodiscard]] size_t lanes() const { return ring_->layout().lanes; }
  /// Tries a curve in each lane, from this one on.
  std::optional<Find> try_from(uint64_t first, const StopCheck& check_stop);
  /// The same with this bound, and a gcd at every step. It separates factors that are all so small that whole
  /// curves meet them all.
  std::optional<Find> try_stepwise(uint64_t first, uint64_t bound, const StopCheck& check_stop);

 private:
  /// Its divisor is n if curves met all the factors, and none met only some.
  std::optional<Find> search(uint64_t first, uint64_t bound, bool is_stepwise, const StopCheck& check_stop);

  mpz_class n_;
  std::unique_ptr<BigRing> ring_;
  SharedResidues residues_;
};

}  // namespace gpuprimes
