#pragma once

#include "gpuprimes/maintenance.hpp"

#include "sieve/device/shape.hpp"

namespace gpuprimes {

/// Changes one parameter of the sieve at a time, keeps what is faster and right, and saves the profile.
/// `keep_going` is told the share of the time used, and returns false to cancel.
TuningResult tune_device(opencl::Device& device, uint64_t memory_budget,
                         const std::function<bool(double)>& keep_going);

}  // namespace gpuprimes
