// Primes by their place: the nearest, and the nth.
#pragma once

#include "api/jobs.hpp"

namespace gpuprimes {

std::optional<u128> first_prime_of(Run& run, Numbers128 range, bool proves);
std::optional<u128> last_prime_of(Run& run, Numbers128 range, bool proves);

/// About how far above `after` the nth prime lies.
double distance_to_nth_prime(u128 n, u128 after);
/// The nth prime above `after`, which must be within a few times 2^64 of it.
std::optional<u128> find_wide_nth_prime(Run& run, uint64_t n, u128 after, bool proves);

}  // namespace gpuprimes
