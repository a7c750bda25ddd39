#pragma once

#include "runtime/consumer.hpp"
#include "scan/gaps/gaps.hpp"

namespace gpuprimes {

/// The gaps of at least a given size, in ascending order.
struct GapList {
  using Item = Gap;
  class OnDevice;

  Scan scan;
  uint64_t smallest = 0;

  void fields(auto& words) {
    words(scan, smallest);
    words.require(scan.selection.is_every_prime());
  }
  [[nodiscard]] Demands demands() const { return {.look_ahead = kGapLimit}; }
  [[nodiscard]] uint64_t chunk_for_bytes(uint64_t position, uint64_t bytes) const;
  void reduce_on_host(HostScan& primes, Range starts, SinkOf<Item> sink) const;
};

class GapList::OnDevice {
 public:
  static constexpr std::array kKernelFiles = {"reduce/gaps.cl"};

  OnDevice(const GapList& list, DeviceSieve& sieve);
  void reduce(Range starts, SinkOf<Item> sink);

 private:
  using Buffer = opencl::Buffer;

  /// The gaps of as many of these lower primes as the buffer holds.
  PartOf<Gap> find_some(const Planes& window, Range lowers);

  const GapList& list_;
  DeviceSieve& sieve_;
  opencl::Kernel<Buffer, uint32_t, uint32_t, uint32_t, uint32_t, uint32_t, Buffer, uint32_t, Buffer>
      find_gaps_;
  Buffer gaps_;
  Buffer found_;
};

/// Its state is the number of gaps so far.
class GapListConsumer final : public ConsumerOf<Gap, uint64_t> {
 public:
  explicit GapListConsumer(std::function<void(std::span<const Gap>)> receive)
      : receive_(std::move(receive)) {}
  [[nodiscard]] uint64_t found() const { return state_; }

 private:
  bool take(const PartOf<Gap>& part) override;

  std::function<void(std::span<const Gap>)> receive_;
};

}  // namespace gpuprimes
