#pragma once

#include "summatory/tables.hpp"

namespace gpuprimes::gourdon {

/// Gourdon's seven closed sums, modulo 2^64. They need pi(x^(1/2)), which is beyond the tables.
uint64_t sigma(const Tables& tables, uint64_t primes_to_root);

}  // namespace gpuprimes::gourdon
