#pragma once

#include "summatory/tables.hpp"

namespace gpuprimes::gourdon {

/// The ordinary leaves: the sum of mu(m) phi(x / m, k) over the m up to z whose prime factors all lie
/// in (p_k, y], modulo 2^64.
uint64_t phi0(const Tables& tables, uint64_t threads);

}  // namespace gpuprimes::gourdon
