#pragma once

#include "core/integers.hpp"
#include "core/stop_check.hpp"

namespace gpuprimes {

/// Exact for every 128-bit number.
bool is_proven_prime(u128 n, const StopCheck& check_stop);

}  // namespace gpuprimes
