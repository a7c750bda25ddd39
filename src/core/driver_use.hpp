#pragma once

#include <atomic>

namespace gpuprimes {

enum class DriverUse { none, started, found_gpu };

/// What this process, or one that it was forked from, has done with OpenCL. A started driver does not survive
/// a fork: calls into it then hang or fail.
inline constinit std::atomic<DriverUse> driver_use = DriverUse::none;

}  // namespace gpuprimes
