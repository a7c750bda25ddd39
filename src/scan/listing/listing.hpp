// Lists of matches.
#pragma once

#include "runtime/consumer.hpp"
#include "scan/host_scan.hpp"
#include "scan/listing.cl.hpp"
#include "scan/scan.hpp"
#include "sieve/device/device_sieve.hpp"
#include "sieve/device/tile_counts.hpp"

namespace gpuprimes {

/// A part's items are its matches' starts in ascending order: as numbers, or as decimal lines.
template <typename ItemType>
struct Listing {
  using Item = ItemType;
  static constexpr bool kAsText = std::is_same_v<Item, char>;
  class OnDevice;

  Scan scan;

  void fields(auto& words) {
    words(scan);
    words.require(!kAsText || scan.selection.members() == 1);
  }
  [[nodiscard]] Demands demands() const { return {}; }
  [[nodiscard]] uint64_t chunk_for_bytes(uint64_t position, uint64_t bytes) const;
  void reduce_on_host(HostScan& matches, Range starts, SinkOf<Item> sink) const;
};
using NumberList = Listing<uint64_t>;
/// For single primes only.
using TextList = Listing<char>;

template <typename ItemType>
class Listing<ItemType>::OnDevice {
 public:
  static constexpr std::array kKernelFiles = {TileCounts::kKernelFile, kernels::extract_offsets::kFile};

  OnDevice(const Listing& listing, DeviceSieve& sieve);
  void reduce(Range starts, SinkOf<Item> sink);

 private:
  void emit_window(const Planes& window, SinkOf<Item> sink);
  PayloadOf<Item> fetch(const Planes& window, Range tiles);

  DeviceSieve& sieve_;
  opencl::Queue& queue_;
  uint64_t part_bytes_;
  TileCounts tiles_;
  opencl::Buffer<uint32_t> offsets_;
  opencl::Buffer<Item> output_;
};

struct Listed {
  uint64_t found = 0;
  uint64_t last_start = 0;  ///< Of the latest part, in a NumberList.
  void fields(auto& words) { words(found, last_start); }
};

/// Checks a listing's parts and passes their items on, up to a limit on the matches.
template <typename Item>
class ListConsumer final : public ConsumerOf<Item, Listed> {
 public:
  using Receive = std::function<void(std::span<const Item>)>;

  ListConsumer(const Scan& scan, uint64_t limit, Receive receive)
      : scan_(scan), limit_(limit), receive_(std::move(receive)) {}
  [[nodiscard]] Listed listed() const { return this->state_; }

 private:
  bool take(const PartOf<Item>& part) override;
  [[nodiscard]] bool fits(const Listed& saved) const override { return saved.found <= limit_; }

  const Scan& scan_;
  uint64_t limit_;
  Receive receive_;
};

}  // namespace gpuprimes
