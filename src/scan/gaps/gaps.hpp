// Gaps between consecutive primes. A gap belongs to the part that holds its lower prime, and workers
// look ahead for the upper one, so nothing has to be stitched across parts.
//
// The payload of a gap list is its Gaps in ascending order. That of a histogram is one GapHistogram,
// and every worker cuts a chunk into the same parts.
#pragma once

#include "scan/host_scan.hpp"
#include "scan/question.hpp"
#include "sieve/device/device_sieve.hpp"

namespace gpuprimes {

/// The largest gap below 2^64 is 1550. Workers treat one of this size as a fault.
inline constexpr uint64_t kGapLimit = 2048;
inline constexpr size_t kGapBins = kGapLimit / 2;

/// By half the gap's size. Bin 0 is for the one gap of 1.
struct GapHistogram {
  std::array<uint64_t, kGapBins> counts{};
  std::array<uint64_t, kGapBins> first_lowers{};
  uint64_t checksum = 0;  ///< The sum of all lower primes modulo 2^32, for --verify.

  /// Gaps must be added in ascending order.
  void add(size_t bin, uint64_t count, uint64_t first_lower) {
    if (count != 0 && counts[bin] == 0) first_lowers[bin] = first_lower;
    counts[bin] += count;
  }
};

/// The last number that gaps with a lower prime up to `last` can need.
uint64_t gap_horizon(const Question& question, uint64_t last);

void gaps_on_host(const Question& question, HostScan& scan, Range range, const PartSink& sink);

class DeviceGapHistogram {
 public:
  static constexpr std::array<const char*, 1> kKernelFiles = {"reduce/gaps.cl"};

  DeviceGapHistogram(const Question& question, DeviceSieve& sieve);
  void compute(Range range, const PartSink& sink);

 private:
  const Question& question_;
  DeviceSieve& sieve_;
  opencl::Kernel<opencl::Buffer, uint32_t, uint32_t, uint32_t, opencl::Buffer, uint32_t, uint32_t>
      count_gaps_;
  opencl::Buffer summaries_;
};

class DeviceGapList {
 public:
  static constexpr std::array<const char*, 1> kKernelFiles = {"reduce/gaps.cl"};

  DeviceGapList(const Question& question, DeviceSieve& sieve);
  void compute(Range range, const PartSink& sink);

 private:
  using Buffer = opencl::Buffer;

  /// Emits the gaps of as many of these lower primes as the buffer holds, and returns the last it took.
  uint64_t emit_some(const Planes& window, Range lowers, const PartSink& sink);

  const Question& question_;
  DeviceSieve& sieve_;
  opencl::Kernel<Buffer, uint32_t, uint32_t, uint32_t, uint32_t, uint32_t, Buffer, uint32_t, Buffer>
      find_gaps_;
  Buffer gaps_;
  Buffer found_;
};

}  // namespace gpuprimes
