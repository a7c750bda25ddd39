#include "big_factors/big_curves.hpp"

#include "big_factors/ring_curve.hpp"
#include "math/arithmetic/ring_choice.hpp"
#include "math/arithmetic/step_pacer.hpp"

namespace gpuprimes {
namespace {

constexpr uint64_t kMostHostStrides = 44;

/// Checks for a stop as it multiplies.
class PacedRing {
 public:
  using Value = SharedResidues::Value;

  PacedRing(SharedResidues& residues, size_t limbs, const StopCheck& check_stop)
      : residues_(residues), limb_products_(limbs * limbs), pacer_(check_stop) {}

  Value add(const Value& a, const Value& b) { return residues_.add(a, b); }
  Value subtract(const Value& a, const Value& b) { return residues_.subtract(a, b); }
  Value square(Value a) { return residues_.square(std::move(a)); }
  Value multiply(Value a, const Value& b) {
    pacer_.count(limb_products_);
    return residues_.multiply(std::move(a), b);
  }

 private:
  SharedResidues& residues_;
  size_t limb_products_;
  StepPacer pacer_;
};

std::array<u128, CURVE_INPUTS> inputs_of(uint64_t curve) {
  ASSERT(curve <= 2 * kMostCurves);
  const u128 sigma = FIRST_SIGMA + curve;
  return INPUTS_FOR(sigma * sigma - 5, 4 * sigma);
}

}  // namespace

BigCurves::BigCurves(mpz_class n, std::unique_ptr<BigRing> ring)
    : n_(std::move(n)), ring_(std::move(ring)), residues_(*ring_) {}

BigCurves::BigCurves(const Integer& n)
    : BigCurves(to_gmp(n), ring_for(std::vector(most_moduli_in_ring(n.bits()), to_gmp(n)))) {}

std::optional<BigCurves::Find> BigCurves::try_from(uint64_t first, const StopCheck& check_stop) {
  const uint64_t bound = first_bound_of(first + lanes() / 2);
  const std::optional<Find> found = search(first, bound, false, check_stop);
  return found && to_gmp(found->divisor) == n_ ? try_stepwise(first, bound, check_stop) : found;
}

std::optional<BigCurves::Find> BigCurves::try_stepwise(uint64_t first, uint64_t bound,
                                                       const StopCheck& check_stop) {
  const std::optional<Find> found = search(first, bound, true, check_stop);
  return found && to_gmp(found->divisor) == n_ ? std::nullopt : found;
}

std::optional<BigCurves::Find> BigCurves::search(uint64_t first, uint64_t bound, bool is_stepwise,
                                                 const StopCheck& check_stop) {
  PacedRing paced(residues_, ring_->layout().limbs, check_stop);
  std::array<SharedResidues::Value, CURVE_INPUTS> inputs;
  for (size_t input = 0; input < inputs.size(); ++input)
    inputs[input] = residues_.value_of([&](size_t lane) { return to_gmp(inputs_of(first + lane)[input]); });
  std::optional<Find> found;
  bool is_proper = false;
  const auto look_at = [&](const SharedResidues::Value& product) {
    for (size_t lane = 0; lane < lanes() && !is_proper; ++lane) {
      check_stop();
      const mpz_class divisor = gcd(ring_->get(product.words(), lane), n_);
      if (divisor == 1) continue;
      found = {first + lane, from_gmp(divisor)};
      is_proper = divisor != n_;
    }
  };
  RingCurve<PacedRing> curve(paced, residues_.value_of([](size_t /*lane*/) { return 1; }), inputs, bound,
                             is_stepwise ? look_at : RingCurve<PacedRing>::Watch());
  curve.take_first_stage(check_stop);
  look_at(curve.product());
  if (found) return found;
  curve.take_second_stage(second_stage_for(bound, kMostHostStrides));
  look_at(curve.product());
  return found;
}

}  // namespace gpuprimes
