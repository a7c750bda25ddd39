#include "summatory/tables.hpp"

#include <optional>

#include "core/parallel.hpp"
#include "sieve/host/plain_sieve.hpp"

namespace gpuprimes::gourdon {
namespace {

std::vector<uint32_t> list_primes(const PiTable& pi, uint64_t limit) {
  std::vector<uint32_t> primes(kWheelPrimes.begin(), kWheelPrimes.end());
  ASSERT(limit <= kMax32);
  const size_t count = pi(limit);
  primes.reserve(count);
  for (size_t word = 0; primes.size() < count; ++word) {
    for (uint32_t bits = pi.words()[word].bits; bits != 0 && primes.size() < count; bits &= bits - 1) {
      primes.push_back(
          static_cast<uint32_t>(candidate(32 * word + static_cast<size_t>(std::countr_zero(bits)))));
    }
  }
  return primes;
}

}  // namespace

std::shared_ptr<const Tables> Tables::build(const Parameters& parameters, uint64_t threads) {
  FactorTable factors(parameters.y, parameters.z);
  std::optional<PiTable> pi;
  std::vector<uint32_t> primes;
  parallel_for(1 + factors.blocks(), threads, [&](uint64_t job) {
    if (job == 0) {
      PrimeBitmap bitmap;
      sieve_plainly(bitmap, {0, parameters.y}, kMax64, {});
      primes = list_primes(pi.emplace(bitmap), parameters.y);
    } else {
      factors.fill(job - 1);
    }
  });
  return std::make_shared<Tables>(Tables{parameters, std::move(primes), std::move(*pi), std::move(factors)});
}

Cofactors Tables::cofactors(uint64_t p, uint64_t above, uint64_t through) const {
  if (through <= above || through <= p * p) return primes_between(above, through);
  ASSERT(p < FactorTable::kLargestEvenEntry);
  return {narrow(candidates_through(above)), narrow(candidates_through(through)), narrow(p)};
}

Cofactors Tables::primes_between(uint64_t above, uint64_t through) const {
  through = std::min(through, parameters.y);
  if (through <= above) return {};
  return {narrow(pi(above)), narrow(pi(through)), 0};
}

}  // namespace gpuprimes::gourdon
