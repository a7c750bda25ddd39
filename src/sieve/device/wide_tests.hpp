// What follows the small primes in a wide frame. Both clear the matches that have a composite member.
#pragma once

#include "sieve/device/planes.hpp"

namespace gpuprimes {

/// `program` is kernels/sieve/wide_tests.cl, with limbs enough for the planes.
void test_wide_members(opencl::Queue& queue, const opencl::Program& program, const Planes& planes,
                       const PlaneTable& table, const Frame& frame, uint64_t first_member);

/// On the host's threads, since a proof takes a million times as long as fetching its bit.
void prove_members(opencl::Queue& queue, Planes& planes, const PlaneTable& table, const Selection& selection,
                   uint64_t threads);

}  // namespace gpuprimes
