#pragma once

#include "opencl/launch_limits.hpp"
#include "opencl/queue.hpp"
#include "sieve/host/prime_bitmap.hpp"
#include "sieve/trial_division.cl.hpp"

namespace gpuprimes {

/// Trial division on a device. Its unordered finds are sorted by entering them in the bitmap, unless only
/// their number is wanted.
class DeviceTrial final : public BitmapSource {
 public:
  static constexpr const char* kKernelFile = kernels::trial_divide::kFile;

  /// How many numbers it takes at a time.
  static uint64_t window_on(const opencl::Device& device, uint64_t memory_budget);

  DeviceTrial(opencl::Queue& queue, const opencl::LaunchLimits& limits) : queue_(queue), limits_(limits) {}

  [[nodiscard]] uint64_t window(uint64_t /*position*/) const override {
    return window_on(queue_.device(), queue_.memory_budget());
  }
  void fill(PrimeBitmap& bitmap, Range range, const StopCheck& check_stop) override;
  std::optional<uint64_t> count(const Selection& selection, Range range,
                                const StopCheck& check_stop) override;

 private:
  /// Wheel indices until the first pass, and places in `candidates_` after it.
  struct Survivors {
    bool from_wheel;
    uint32_t first;
    uint32_t end;
  };

  /// Leaves the primes above 5 in `candidates_`, as offsets from the multiple of 30 at or below the range's
  /// start, and returns how many there are.
  uint32_t find_primes(Range range);
  /// `divisors` are places in `divisors_`.
  Survivors divide(Survivors survivors, Range divisors);
  [[nodiscard]] bool are_few(Survivors survivors) const;

  opencl::Queue& queue_;
  opencl::LaunchLimits limits_;
  opencl::Buffer<uint32_t> primes_;
  opencl::Buffer<TrialDivisor> divisors_;
  opencl::Buffer<uint32_t> candidates_;
  opencl::Buffer<uint32_t> next_candidates_;
  opencl::Buffer<uint32_t> found_;
};

}  // namespace gpuprimes
