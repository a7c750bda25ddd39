#pragma once

#include "sieve/device/large_primes.hpp"

namespace gpuprimes {

/// What a DeviceSieve is to find, and with how much memory.
struct SieveJob {
  SieveProgram program;
  Selection selection;
  bool test = false;           ///< Sieve by small primes only, and test what survives.
  uint64_t expected_last = 0;  ///< Sizes the tables; ranges may go beyond it.
  uint32_t skew = 0;
  uint64_t memory_budget = 0;

  [[nodiscard]] SieveJob within(uint64_t budget) const {
    return {program, selection, test, expected_last, skew, budget};
  }
  [[nodiscard]] bool needs_large_primes(uint64_t last) const;
  /// How many numbers from this position make a full window.
  [[nodiscard]] uint64_t window_span(const opencl::Device& device, uint64_t position) const;
};

/// From a range of starts, at kFirstDeviceNumber or above, to planes in which each match is a set bit.
class DeviceSieve {
 public:
  DeviceSieve(opencl::Queue& queue, SieveJob job);

  [[nodiscard]] opencl::Queue& queue() const { return queue_; }
  [[nodiscard]] const PlaneTable& table() const { return table_; }
  [[nodiscard]] uint64_t window_span(uint64_t position) const {
    return job_.window_span(queue_.device(), position);
  }

  /// Adds up the matches without storing them, if nothing has to follow the local sieve.
  bool try_total(Range range, Totals wanted, const opencl::Buffer& totals);

  /// All eight planes of wheel 30, for a range that exceeds window_span by at most 4096.
  /// They stay valid until the next call.
  Planes window(Range range);

  /// Any range with any wheel, a few planes at a time. With wheel 30 these are whole windows, ascending.
  void for_each_window(Range range, const std::function<void(const Planes&)>& visit);

 private:
  using Buffer = opencl::Buffer;

  [[nodiscard]] bool needs_refining() const { return job_.test || job_.selection.modulus != 1; }
  [[nodiscard]] uint64_t local_limit(uint64_t last) const;
  void fill(Planes& planes);

  opencl::Queue& queue_;
  SieveJob job_;
  PlaneTable table_;
  SegmentSieve segments_;
  std::optional<LargePrimes> large_primes_;
  std::optional<opencl::Kernel<Buffer, Buffer, uint32_t, uint32_t, uint32_t, uint64_t, uint32_t, uint64_t,
                               uint64_t, uint32_t, Buffer, uint32_t>>
      refine_;
  Buffer words_;
};

}  // namespace gpuprimes
