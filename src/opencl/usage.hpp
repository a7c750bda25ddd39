#pragma once

#include "core/integers.hpp"

namespace gpuprimes::opencl {

/// What a queue, or several at once, have used so far.
struct Usage {
  double kernel_seconds = 0;
  double transfer_seconds = 0;
  double sort_seconds = 0;
  uint64_t peak_device_bytes = 0;

  Usage& operator+=(const Usage& other) {
    kernel_seconds += other.kernel_seconds;
    transfer_seconds += other.transfer_seconds;
    sort_seconds += other.sort_seconds;
    peak_device_bytes += other.peak_device_bytes;
    return *this;
  }
};

}  // namespace gpuprimes::opencl
