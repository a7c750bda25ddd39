#include "summatory/tables.hpp"

#include <future>

namespace gpuprimes::gourdon {
namespace {

std::vector<uint32_t> list_primes(const PiTable& pi, uint64_t limit) {
  std::vector<uint32_t> primes(kWheelPrimes.begin(), kWheelPrimes.end());
  const size_t count = pi(limit);
  primes.reserve(count);
  for (size_t word = 0; primes.size() < count; ++word) {
    for (uint32_t bits = pi.words()[word].bits; bits != 0 && primes.size() < count; bits &= bits - 1) {
      primes.push_back(narrow(candidate(32 * word + static_cast<size_t>(std::countr_zero(bits)))));
    }
  }
  return primes;
}

}  // namespace

std::shared_ptr<const Tables> Tables::build(const Parameters& parameters, uint64_t threads) {
  std::future<FactorTable> factors =
      std::async(threads > 1 ? std::launch::async | std::launch::deferred : std::launch::deferred,
                 [&] { return FactorTable(parameters.y, parameters.z, threads); });
  PiTable pi({0, parameters.y});
  std::vector<uint32_t> primes = list_primes(pi, parameters.y);
  return std::make_shared<Tables>(Tables{parameters, std::move(primes), std::move(pi), factors.get()});
}

Cofactors Tables::cofactors(uint64_t p, uint64_t above, uint64_t through) const {
  if (through <= above || through <= p * p) return primes_between(above, through);
  return {narrow(candidates_through(above)), narrow(candidates_through(through)), narrow(p)};
}

Cofactors Tables::primes_between(uint64_t above, uint64_t through) const {
  through = std::min(through, parameters.y);
  if (through <= above) return {};
  return {narrow(pi(above)), narrow(pi(through)), 0};
}

}  // namespace gpuprimes::gourdon
