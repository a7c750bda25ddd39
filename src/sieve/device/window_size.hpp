#pragma once

#include "sieve/device/sieve_job.hpp"

namespace gpuprimes {

/// The bitmap in which the device crosses off large primes fastest. That depends on its last-level cache,
/// which drivers do not report truly. So it is measured once, briefly, and noted for later runs.
uint32_t measured_window_bytes(opencl::Device& device, const SieveJob& job);

}  // namespace gpuprimes
