#include "math/frame.hpp"

#include <cmath>

#include "math/primality.hpp"
#include "math/proof.hpp"
#include "math/wheel.hpp"
#include "math/wide_primality.hpp"

namespace gpuprimes {

Frame Frame::for_numbers(u128 first, u128 last, bool proves, uint64_t period) {
  if (last <= kMax64) return {};
  ASSERT(last - first <= kWidest && period != 0 && period <= kLargestPeriod);
  const u128 highest = first - kFirstWidePosition;
  return {highest - highest % (kWheel * period), proves && last >= kFirstUnproven};
}

double Frame::spacing(uint64_t position) const { return std::log(real(position) + 8); }

bool Frame::is_prime(uint64_t position) const {
  if (!is_wide()) return gpuprimes::is_prime(position);
  return proves ? is_proven_prime(number(position), [] {}) : is_wide_prime(number(position));
}

std::optional<uint64_t> Frame::first_prime_in(Range positions) const {
  if (positions.first > positions.last) return std::nullopt;
  for (uint64_t position = positions.first;; ++position) {
    if (is_prime(position)) return position;
    if (position == positions.last) return std::nullopt;
  }
}

std::optional<uint64_t> Frame::last_prime_in(Range positions) const {
  if (positions.first > positions.last) return std::nullopt;
  for (uint64_t position = positions.last;; --position) {
    if (is_prime(position)) return position;
    if (position == positions.first) return std::nullopt;
  }
}

}  // namespace gpuprimes
