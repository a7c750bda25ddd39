#include "api/prime_counting.hpp"

#include "api/questions.hpp"

namespace gpuprimes {

uint64_t count_primes(Run& run, Range range) { return count_matches(run, range); }

std::optional<uint64_t> find_nth_prime(Run& run, uint64_t n, uint64_t after) {
  // Nothing follows 2^64 - 1, which is composite, so it may stand in for its own successor.
  const Range rest{saturating_add(after, 1), kMax64};
  const Listed listed = ask_list(run, Product::numbers, rest, {}, n, [](const Payload& /*primes*/) {});
  if (listed.found < n) return std::nullopt;
  return listed.last_start;
}

}  // namespace gpuprimes
