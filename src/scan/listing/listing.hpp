// Lists of matches. A payload holds their starts in ascending order: as 64-bit words for
// Product::numbers, and as decimal lines for Product::text, which is for single primes only.
#pragma once

#include "scan/host_scan.hpp"
#include "scan/question.hpp"
#include "sieve/device/device_sieve.hpp"
#include "sieve/device/tile_counts.hpp"

namespace gpuprimes {

void list_on_host(const Question& question, HostScan& scan, Range range, const PartSink& sink);

class DeviceListing {
 public:
  static constexpr std::array<const char*, 2> kKernelFiles = {"reduce/extract.cl", "reduce/format.cl"};

  DeviceListing(const Question& question, DeviceSieve& sieve);
  void compute(Range range, const PartSink& sink);

 private:
  using Buffer = opencl::Buffer;

  void emit_window(const Planes& window, const PartSink& sink);
  Payload fetch(const Planes& window, Range tiles, uint64_t bytes_each);

  bool as_text_;
  DeviceSieve& sieve_;
  opencl::Queue& queue_;
  uint64_t part_bytes_;
  TileCounts tiles_;
  opencl::Kernel<Buffer, uint32_t, uint32_t, Buffer, Buffer> extract_;
  opencl::Kernel<uint64_t, Buffer, uint32_t, Buffer> write_numbers_;
  opencl::Kernel<uint64_t, Buffer, uint32_t, uint32_t, Buffer> write_lines_;
  Buffer offsets_;
  Buffer output_;
};

/// Checks a listing's parts and passes them on, up to a limit.
class ListConsumer final : public Consumer {
 public:
  /// `receive` gets payloads, cut short at the limit.
  ListConsumer(const Question& question, uint64_t limit, std::function<void(const Payload&)> receive)
      : question_(question), limit_(limit), receive_(std::move(receive)) {}

  bool accept(const Part& part) override;
  [[nodiscard]] std::vector<uint64_t> save() const override { return {found_, last_found_}; }
  void restore(std::span<const uint64_t> state) override;

  [[nodiscard]] uint64_t found() const { return found_; }
  /// The latest start, in a listing of numbers.
  [[nodiscard]] uint64_t last_found() const { return last_found_; }

 private:
  const Question& question_;
  uint64_t limit_;
  std::function<void(const Payload&)> receive_;
  uint64_t found_ = 0;
  uint64_t last_found_ = 0;
};

}  // namespace gpuprimes
