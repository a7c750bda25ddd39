#pragma once

#include "sieve/device/large_primes.hpp"
#include "sieve/device/sieve_job.hpp"

namespace gpuprimes {

/// From a range of starts, at kFirstDeviceNumber or above, to planes in which each match is a set bit.
class DeviceSieve {
 public:
  static constexpr uint64_t kMostLookAhead = 4096;

  DeviceSieve(opencl::Queue& queue, SieveJob job);

  [[nodiscard]] opencl::Queue& queue() const { return queue_; }
  [[nodiscard]] const PlaneTable& table() const { return table_; }
  [[nodiscard]] uint64_t window_span(uint64_t position) const {
    return job_.window_span(queue_.device(), position);
  }

  /// Adds up the matches without storing them, if nothing has to follow the local sieve.
  bool try_total(Range range, uint32_t totals_wanted, const opencl::Buffer<uint64_t>& totals);

  /// All eight planes of wheel 30, for a range that exceeds window_span by at most kMostLookAhead.
  /// They stay valid until the next call.
  Planes window(Range range);

  /// Any range with any wheel, a few planes at a time. With wheel 30 these are whole windows, ascending.
  void for_each_window(Range range, const std::function<void(const Planes&)>& visit);

 private:
  [[nodiscard]] uint64_t windows_at_once() const;
  [[nodiscard]] uint64_t local_limit(uint64_t last) const;
  void fill(Planes& planes);
  void cross_off_large_primes(const Planes& planes, uint64_t above);
  void refine(const Planes& planes, uint64_t first_tested);

  opencl::Queue& queue_;
  SieveJob job_;
  PlaneTable table_;
  SegmentSieve segments_;
  std::optional<SegmentSieve> without_origin_;  ///< Makes the large primes of a wide frame.
  std::optional<LargePrimes> large_primes_;
  opencl::Buffer<uint32_t> words_;
};

}  // namespace gpuprimes
