#pragma once

#include "summatory/factor_table.hpp"
#include "summatory/parameters.hpp"
#include "summatory/pi_table.hpp"

namespace gpuprimes::gourdon {

/// All that the terms look up. It is only read once built, so threads share it.
struct Tables {
  static std::shared_ptr<const Tables> build(const Parameters& parameters, uint64_t threads);

  /// The squarefree m with above < m <= through whose prime factors all lie in (p, y].
  /// `above` is at least p, and `through` at most z.
  [[nodiscard]] Cofactors cofactors(uint64_t p, uint64_t above, uint64_t through) const;
  /// The primes q with above < q <= min(through, y).
  [[nodiscard]] Cofactors primes_between(uint64_t above, uint64_t through) const;

  /// Gives `visit` each m and -mu(m), with m descending, so that x / (p m) ascends.
  template <typename Visit>
  void for_each(Cofactors range, const Visit& visit) const {
    if (range.threshold == 0) {
      for (uint64_t i = range.end; i-- > range.begin;) visit(uint64_t{primes[i]}, uint64_t{1});
      return;
    }
    const std::span<const uint16_t> entries = factors.entries();
    for (uint64_t i = range.end; i-- > range.begin;) {
      if (entries[i] > range.threshold) visit(candidate(i), FactorTable::minus_mu(entries[i]));
    }
  }

  Parameters parameters;
  std::vector<uint32_t> primes;  ///< Up to y, so p_b is primes[b - 1].
  PiTable pi;                    ///< Up to y.
  FactorTable factors;
};

}  // namespace gpuprimes::gourdon
