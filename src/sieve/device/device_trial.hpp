#pragma once

#include "opencl/launch_limits.hpp"
#include "opencl/queue.hpp"
#include "sieve/host/prime_bitmap.hpp"
#include "sieve/trial_division.cl.hpp"

namespace gpuprimes {

/// Trial division on a device. Its unordered finds are sorted by entering them in the bitmap.
class DeviceTrial final : public BitmapSource {
 public:
  static constexpr uint64_t kWindow = uint64_t{1} << 21U;
  static constexpr const char* kKernelFile = kernels::trial_divide::kFile;

  DeviceTrial(opencl::Queue& queue, const opencl::LaunchLimits& limits) : queue_(queue), limits_(limits) {}

  [[nodiscard]] uint64_t window(uint64_t /*position*/) const override { return kWindow; }
  void fill(PrimeBitmap& bitmap, Range range, const StopCheck& check_stop) override;

 private:
  /// Wheel indices until the first pass, and places in `candidates_` after it.
  struct Survivors {
    bool from_wheel;
    uint32_t first;
    uint32_t end;
  };

  Survivors divide(uint64_t base, Survivors survivors, std::span<const uint32_t> primes);

  opencl::Queue& queue_;
  opencl::LaunchLimits limits_;
  opencl::Buffer<Divisor> divisors_;
  opencl::Buffer<uint32_t> candidates_;
  opencl::Buffer<uint32_t> next_candidates_;
  opencl::Buffer<uint32_t> found_;
};

}  // namespace gpuprimes
