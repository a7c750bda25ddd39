#pragma once

#include "opencl/queue.hpp"
#include "sieve/device/shape.hpp"
#include "sieve/host/prime_bitmap.hpp"

namespace gpuprimes {

/// Trial division on a device. Its unordered finds are sorted by entering them in the bitmap.
class DeviceTrial final : public BitmapSource {
 public:
  static constexpr uint64_t kWindow = uint64_t{1} << 21U;
  static constexpr const char* kKernelFile = "trial_division.cl";

  DeviceTrial(opencl::Queue& queue, const opencl::LaunchLimits& limits);

  [[nodiscard]] uint64_t window(uint64_t /*position*/) const override { return kWindow; }
  void fill(PrimeBitmap& bitmap, Range range, const StopCheck& check_stop) override;

 private:
  using Buffer = opencl::Buffer;

  /// Wheel indices until the first pass, and places in `candidates_` after it.
  struct Survivors {
    bool from_wheel;
    uint32_t first;
    uint32_t end;
  };

  Survivors divide(uint64_t base, Survivors survivors, std::span<const uint32_t> primes);

  opencl::Queue& queue_;
  opencl::LaunchLimits limits_;
  opencl::Kernel<uint64_t, uint32_t, Buffer, uint32_t, uint32_t, Buffer, uint32_t, Buffer, uint32_t, Buffer>
      trial_divide_;
  opencl::Kernel<uint64_t, Buffer, Buffer, uint32_t, Buffer, Buffer> divide_together_;
  Buffer divisors_;
  Buffer candidates_;
  Buffer next_candidates_;
  Buffer found_;
};

}  // namespace gpuprimes
