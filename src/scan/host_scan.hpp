#pragma once

#include "math/patterns/selection.hpp"
#include "runtime/task.hpp"
#include "scan/part_rooms.hpp"
#include "scan/start_finder.hpp"
#include "sieve/host/prime_bitmap.hpp"

namespace gpuprimes {

/// With the primality test and a modulus this large, the host visits only the one residue class.
inline constexpr uint64_t kSparseModulus = 64;

/// The matches of a selection in ascending order, from bitmaps that it loads as it goes.
class HostScan {
 public:
  HostScan(const Selection& selection, std::unique_ptr<BitmapSource> source, const WorkerSettings& settings);

  /// Starts a chunk, whose scans need no number above `horizon`.
  void begin(uint64_t horizon, const PartSink& sink);
  /// How many numbers it takes at a time.
  [[nodiscard]] uint64_t window(uint64_t position) const;

  /// `alone` promises that no nearby starts will be asked about, so there is no gain in keeping a bitmap.
  uint64_t count(Range starts, bool alone);

  /// Blocks are no longer than a PrimeBitmap's, and none is empty.
  using VisitBlock = std::function<void(std::span<const uint64_t>)>;
  void for_each_block(Range starts, const VisitBlock& visit);

  /// For a selection of every prime: visits these numbers in pieces, each with a bitmap that covers it.
  void for_each_bitmap(Range numbers, const std::function<void(const PrimeBitmap&, Range)>& visit);

  /// For the parts that are made of these matches.
  PartRooms rooms;

 private:
  /// Returns the first of these starts whose members are now all in the bitmap's range.
  Range load(Range starts);
  void fill(Range numbers);
  [[nodiscard]] bool members_are_prime(uint64_t start) const;
  void for_each_in_class(Range starts, const VisitBlock& visit) const;

  const Selection& selection_;
  StartFinder finder_;
  std::unique_ptr<BitmapSource> source_;
  bool tests_matches_;  ///< Few candidates match, so only those are tested, and not the whole bitmap.
  bool sparse_;
  uint64_t skew_;
  uint64_t horizon_ = 0;
  StopCheck check_stop_;
  std::function<void(double)> advance_;
  PrimeBitmap bitmap_;  ///< Of a pattern, only the starts.
  std::optional<Range> loaded_;
};

}  // namespace gpuprimes
