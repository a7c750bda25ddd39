#pragma once

#include "runtime/consumer.hpp"
#include "scan/gaps/gaps.hpp"

namespace gpuprimes {

/// By half the gap's size. Bin 0 is for the one gap of 1.
struct GapBins {
  std::array<uint64_t, GAP_BINS> counts{};
  std::array<uint64_t, GAP_BINS> first_lowers{};
  uint64_t checksum = 0;  ///< The sum of all lower primes modulo 2^32, for verification.

  /// Gaps must be added in ascending order.
  void add(size_t bin, uint64_t count, uint64_t first_lower) {
    if (count != 0 && counts[bin] == 0) first_lowers[bin] = first_lower;
    counts[bin] += count;
  }
};

/// How often each size of gap occurs, and where it first does. The starts that a worker is given make one
/// part, of one item.
struct GapHistogram {
  using Item = GapBins;
  class OnDevice;

  Scan scan;

  void fields(auto& words) {
    words(scan);
    words.require(scan.selection.is_every_prime());
  }
  /// The sieve's kernel and this one wait for different things.
  [[nodiscard]] Demands demands() const { return {.look_ahead = GAP_LIMIT, .gains_from_two_queues = true}; }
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
      words.require(size < GAP_LIMIT);
    }
  };
  std::vector<Row> rows;  ///< By size, of those that have occurred.
  void fields(auto& words) { words.rest(rows); }
};

class GapHistogramConsumer final : public ConsumerOf<GapBins, GapHistogramState> {
 public:
  /// By size. Throws if the gaps do not add up to about the range.
  [[nodiscard]] std::vector<GapCount> finish(Range range) const;

 private:
  bool take(const PartOf<GapBins>& part) override;
};

/// A record is a first occurrence with no larger gap before it.
std::vector<Gap> records_of(const std::vector<GapCount>& histogram);

}  // namespace gpuprimes
