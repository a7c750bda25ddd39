// Primes by their place: the nearest, and the nth.
#pragma once

#include "api/jobs.hpp"

namespace gpuprimes {

std::optional<u128> first_prime_of(Run& run, Numbers128 range, bool proves);
std::optional<u128> last_prime_of(Run& run, Numbers128 range, bool proves);

/// The nth prime above `after`. Refuses one that neither Gourdon's algorithm nor a scan can reach.
std::optional<u128> find_wide_nth_prime(Run& run, u128 n, u128 after, bool proves);

}  // namespace gpuprimes
