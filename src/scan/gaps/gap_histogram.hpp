#pragma once

#include "runtime/consumer.hpp"
#include "scan/gaps/gaps.hpp"

namespace gpuprimes {

/// How often each size of gap occurs, and where it first does. The starts that a worker is given make one
/// part. Its first item has no size, and as its count the sum of all lower primes modulo 2^32, for
/// verification. The others ascend by size.
struct GapHistogram {
  using Item = GapCount;
  class OnDevice;

  Scan scan;

  void fields(auto& words) {
    words(scan);
    words.require(scan.selection.is_every_prime());
  }
  /// A second queue pays, because the sieve's kernel and the histogram's wait for different resources.
  [[nodiscard]] Demands demands() const { return {.look_ahead = LONG_GAP, .useful_queues = 2}; }
  [[nodiscard]] uint64_t chunk_for_bytes(uint64_t /*position*/, uint64_t /*bytes*/) const { return kMax64; }
  void reduce_on_host(HostScan& primes, Range starts, SinkOf<Item> sink) const;
};

class GapHistogram::OnDevice {
 public:
  static constexpr std::array kKernelFiles = {kernels::count_gaps::kFile};

  OnDevice(const GapHistogram& histogram, DeviceSieve& sieve) : scan_(histogram.scan), sieve_(sieve) {}
  void reduce(Range starts, SinkOf<Item> sink);

 private:
  const Scan& scan_;
  DeviceSieve& sieve_;
  opencl::Buffer<GapSummary> summaries_;
};

struct GapHistogramState {
  struct Row : GapCount {
    void fields(auto& words) {
      words(size, count, first_lower);
      words.require(size != 0 && size <= kMax32);
    }
  };
  std::vector<Row> rows;  ///< By size, of those that have occurred.
  void fields(auto& words) { words.rest(rows); }
  void add(GapCount more);
};

class GapHistogramConsumer final : public ConsumerOf<GapCount, GapHistogramState> {
 public:
  /// Hears of the histogram so far, by size, after each part that brings a new size.
  using Watch = std::function<void(const std::vector<GapCount>&)>;

  explicit GapHistogramConsumer(Watch watch = {}) : watch_(std::move(watch)) {}
  /// By size. Throws if the gaps do not add up to the way from the first prime to the last.
  [[nodiscard]] std::vector<GapCount> finish(const Scan& scan) const;

 private:
  bool take(const PartOf<GapCount>& part) override;

  Watch watch_;
  size_t sizes_watched_ = 0;
};

/// A record is a first occurrence with no larger gap before it.
std::vector<Gap> records_of(const std::vector<GapCount>& histogram);

}  // namespace gpuprimes
