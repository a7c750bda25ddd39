// The sieve of Eratosthenes in plain C++. It shares no layout and no marking code with the tuned sieve or the
// device's, so it can check both.
#pragma once

#include "sieve/host/prime_bitmap.hpp"

namespace gpuprimes {

/// Leaves the numbers in the range that have no prime factor up to `limit`, besides themselves.
/// With a limit of at least the root of the last number, these are the primes. `origin` is a Frame's.
void sieve_plainly(PrimeBitmap& bitmap, Range range, uint64_t limit, const StopCheck& check_stop,
                   u128 origin = 0);

/// Visits the primes of a range below 2^32 in ascending blocks, until `visit` returns false.
void for_each_prime_block(Range range, const std::function<bool(std::span<const uint32_t>)>& visit);

/// The primes of a range below 2^32. The range may be empty.
std::vector<uint32_t> small_primes(Range range, uint64_t threads = 1);

}  // namespace gpuprimes
