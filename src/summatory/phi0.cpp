#include "summatory/phi0.hpp"

#include "core/parallel.hpp"

namespace gpuprimes::gourdon {
namespace {

/// phi(n, k): how many numbers from 1 to n have none of the first k primes as a factor, for k up to 8.
class SmallPhi {
 public:
  explicit SmallPhi(uint64_t k) : k_(k), counts_(kPeriod + 1, 1) {
    for (uint64_t b = 0; b < std::min(k, kTabulated); ++b) {
      for (uint64_t n = kFirstPrimes[b]; n <= kPeriod; n += kFirstPrimes[b]) counts_[n] = 0;
    }
    counts_[0] = 0;
    for (uint64_t n = 1; n <= kPeriod; ++n) counts_[n] = static_cast<uint16_t>(counts_[n] + counts_[n - 1]);
  }

  // phi(n, b) = phi(n, b - 1) - phi(n / p_b, b - 1) takes it beyond the table.
  uint64_t operator()(uint64_t n) const {
    return k_ < 8 ? up_to_seventh(n) : up_to_seventh(n) - up_to_seventh(n / kFirstPrimes[7]);
  }

 private:
  static constexpr uint64_t kTabulated = 6;
  static constexpr uint64_t kPeriod = 30030;

  [[nodiscard]] uint64_t tabulated(uint64_t n) const {
    return n / kPeriod * counts_[kPeriod] + counts_[n % kPeriod];
  }
  [[nodiscard]] uint64_t up_to_seventh(uint64_t n) const {
    return k_ < 7 ? tabulated(n) : tabulated(n) - tabulated(n / kFirstPrimes[6]);
  }

  uint64_t k_;
  std::vector<uint16_t> counts_;
};

}  // namespace

uint64_t phi0(const Tables& tables, uint64_t threads) {
  constexpr uint64_t kEntriesPerJob = 128 * kKiB;
  const Parameters& parameters = tables.parameters;
  const SmallPhi phi(parameters.k);
  const uint64_t entries = tables.factors.entries().size();
  std::atomic<uint64_t> total = 0;
  parallel_for(divide_up(entries, kEntriesPerJob), threads, [&](uint64_t block) {
    const Cofactors some{narrow(block * kEntriesPerJob),
                         narrow(std::min((block + 1) * kEntriesPerJob, entries)),
                         narrow(kFirstPrimes[parameters.k - 1])};
    uint64_t sum = 0;
    tables.for_each(some, [&](uint64_t m, uint64_t minus_mu) { sum -= minus_mu * phi(parameters.x / m); });
    total += sum;
  });
  return total;
}

}  // namespace gpuprimes::gourdon
