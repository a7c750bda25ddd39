// Counts and sums, whole or by residue class and running total.
#pragma once

#include "scan/host_scan.hpp"
#include "scan/scan.hpp"
#include "scan/tally.cl.hpp"
#include "sieve/device/device_sieve.hpp"

namespace gpuprimes {

/// An interval is the starts whose match ends in (c * step, (c + 1) * step], for some c; without a step there
/// is one. Every worker cuts a chunk into the same parts, and a part's items are the TallyIntervals that it
/// touches, each with those before it in the part added in.
struct Tally {
  using Item = uint64_t;
  class OnDevice;

  Scan scan;
  bool with_sums = false;
  uint64_t step = 0;     ///< If not 0, running totals are wanted at its multiples.
  uint64_t classes = 1;  ///< The modulus of the table.

  void fields(auto& words) {
    words(scan, with_sums, step, classes);
    words.require(classes != 0 && classes <= MOST_CLASSES);
  }
  [[nodiscard]] Demands demands() const;
  [[nodiscard]] uint64_t chunk_for_bytes(uint64_t position, uint64_t bytes) const;
  void reduce_on_host(HostScan& matches, Range starts, SinkOf<Item> sink) const;

  [[nodiscard]] uint64_t interval_of(uint64_t start) const;
  [[nodiscard]] uint64_t intervals_in(Range starts) const {
    return interval_of(starts.last) - interval_of(starts.first) + 1;
  }
  [[nodiscard]] uint64_t words_per_interval() const { return classes + (with_sums ? SUM_WORDS : 0); }
};

/// For each interval, a count for each class and then a 128-bit sum if that is wanted.
template <typename Word>
class TallyIntervals {
 public:
  TallyIntervals(const Tally& tally, std::span<Word> words)
      : classes_(tally.classes), stride_(tally.words_per_interval()), words_(words) {}

  [[nodiscard]] std::span<Word> counts(uint64_t interval) const {
    return words_.subspan(interval * stride_, classes_);
  }
  [[nodiscard]] u128 sum(uint64_t interval) const {
    return join_halves(halves(interval)[0], halves(interval)[1]);
  }
  void set_sum(uint64_t interval, u128 sum) const {
    halves(interval)[0] = low_half(sum);
    halves(interval)[1] = high_half(sum);
  }

 private:
  [[nodiscard]] std::span<Word> halves(uint64_t interval) const {
    return words_.subspan(interval * stride_ + classes_, SUM_WORDS);
  }

  uint64_t classes_;
  uint64_t stride_;
  std::span<Word> words_;
};

class Tally::OnDevice {
 public:
  static constexpr std::array kKernelFiles = {kernels::tally::kFile};

  OnDevice(const Tally& tally, DeviceSieve& sieve) : tally_(tally), sieve_(sieve) {}
  void reduce(Range starts, SinkOf<Item> sink);

 private:
  PayloadOf<uint64_t> add_up(Range part);
  void add_planes(const Planes& planes, Range part);

  const Tally& tally_;
  DeviceSieve& sieve_;
  opencl::Buffer<uint64_t> totals_;
};

}  // namespace gpuprimes
