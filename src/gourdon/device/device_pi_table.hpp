#pragma once

#include "gourdon/terms/term.hpp"
#include "sieve/device/tile_counts.hpp"

namespace gpuprimes::gourdon {

/// A PiTable of one window on a device, and the totals of the leaves that are looked up in it.
class DevicePiTable {
 public:
  static opencl::Program build(opencl::Device& device, const WorkerSettings& settings);

  DevicePiTable(const Term& term, opencl::Queue& queue, opencl::Program program)
      : term_(term), queue_(queue), program_(std::move(program)), tiles_(queue) {}

  /// It takes twice the bytes of the sieve's window, for which that leaves room.
  [[nodiscard]] static uint64_t longest_window() { return kMax64; }
  /// Starts a window, with no leaves so far.
  void fill(const Planes& primes);
  /// A card with fast doubles needs this before a window's easy leaves. It takes nearly twice the bytes of
  /// the table.
  void list_odd_numbers();
  void add_easy_leaves(const opencl::Work& work, const opencl::Buffer<EasyBundle>& bundles,
                       const opencl::Buffer<EasyLeaves>& sets, const DeviceTables& tables);
  void add_b_leaves(const Planes& divisors);
  [[nodiscard]] Words subtotal();

 private:
  const Term& term_;
  opencl::Queue& queue_;
  opencl::Program program_;
  TileCounts tiles_;
  Range covered_;  ///< From the table's base to the window's end.
  opencl::Buffer<PiWord> words_;
  opencl::Buffer<OddWord> odd_words_;
  opencl::Buffer<uint64_t> totals_;
};

}  // namespace gpuprimes::gourdon
