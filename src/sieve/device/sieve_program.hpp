#pragma once

#include "sieve/device/segment_sieve.hpp"

namespace gpuprimes {

/// The first of the shapes that builds and sieves correctly on the device.
///
/// `unordered_span` is how many numbers are taken at a time if their order does not matter, and else 0.
/// Wide ranges up to a moderate `last` then get a larger wheel, which leaves less to sieve.
SieveProgram build_sieve(opencl::Device& device, const std::vector<SieveShape>& shapes,
                         uint64_t unordered_span, uint64_t last, uint64_t memory_budget);

/// Up to this root, all sieving primes are marked in local memory.
uint64_t largest_local_root(const SieveShape& shape, uint64_t memory_budget);

}  // namespace gpuprimes
