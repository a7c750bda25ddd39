#pragma once

#include "sieve/device/device_sieve.hpp"
#include "sieve/device/tile_counts.hpp"
#include "summatory/lookups.cl.hpp"
#include "summatory/term.hpp"

namespace gpuprimes::gourdon {

/// A PiTable on a device that moves along a term, and the totals of the leaves that are looked up in it.
class DevicePiTable {
 public:
  /// What a kernel needs to look leaves up and add them to the totals.
  struct Window {
    Range range;
    uint64_t base;
    opencl::Buffer<PiWord> words;
    opencl::Buffer<uint64_t> totals;
  };

  /// Builds the programs. The job's budget is a quarter of the worker's; the table takes half as much.
  static SieveJob plan(const Term& term, opencl::Device& device, const WorkerSettings& settings);
  static SieveJob share_of(const SieveJob& job, uint64_t memory_budget) {
    return job.within(memory_budget / 4);
  }

  DevicePiTable(const Term& term, opencl::Queue& queue, const SieveJob& job);

  /// Emits a part for each window of the chunk, after `add_leaves` has launched its kernels for it.
  /// The host takes the few positions below the device's sieve, and those above `last_on_device`.
  void sweep(Range chunk, uint64_t last_on_device, const PartSink& sink,
             const std::function<void(const Window&)>& add_leaves);

 private:
  Stretch compute(Range range, const std::function<void(const Window&)>& add_leaves);

  const Term& term_;
  Workbench bench_;
  opencl::Queue& queue_;
  DeviceSieve sieve_;
  TileCounts tiles_;
  opencl::Buffer<PiWord> words_;
  opencl::Buffer<uint64_t> totals_;
};

}  // namespace gpuprimes::gourdon
