#pragma once

#include <atomic>
#include <condition_variable>
#include <map>
#include <mutex>
#include <optional>

#include "os/clock.hpp"
#include "runtime/lane.hpp"

namespace gpuprimes {

/// Unwinds a worker whose chunk is no longer wanted. Not a std::exception, so that no handler takes it.
struct ChunkWithdrawn {};

/// Who has which positions, and the finished parts that wait for their turn. Thread-safe.
///
/// Each position is in exactly one place: open, leased to a lane, in a waiting part, or delivered.
class ChunkBoard {
 public:
  struct Delivery {
    Part part;
    size_t lane = 0;
  };

  ChunkBoard(Range range, std::span<Lane> lanes);

  /// Waits for a chunk for the lane. Empty once the board is closed or the lane is retired.
  std::optional<Range> lease(size_t lane);
  /// Takes the lane's next part, waiting while the lane is too far ahead of the consumer.
  void submit(size_t lane, Part part);
  /// Takes no lock, since all lanes may ask every few microseconds.
  void check_lease(size_t lane) const;
  void advance(size_t lane, double positions);
  /// Reopens whatever the lane has not submitted of its chunk, and says whether there was any.
  bool release(size_t lane);
  /// The same for every lane of a device that has failed, for good. Resting lanes may be needed now.
  void retire(size_t lane);

  [[nodiscard]] uint64_t furthest_leased();
  [[nodiscard]] double positions_under_way();

  /// The next part in order, if it comes within `seconds` and nobody calls wake_consumer.
  std::optional<Delivery> next_part(double seconds);
  void wake_consumer();
  void close();

 private:
  struct LaneState {
    std::optional<Range> owed;
    std::atomic<bool> is_wanted = false;  ///< It owes some, and the board is open.
    uint64_t chunk_width = 0;
    Stopwatch since_lease;
    double seconds_blocked = 0;
    double seconds_to_rest = 0;  ///< Counted from its last lease.
    size_t waiting_bytes = 0;
    double positions_under_way = 0;  ///< Advanced over, and not yet delivered.
    bool retired = false;
    std::condition_variable wake;
  };

  [[nodiscard]] uint64_t chunk_width(size_t lane, Range open) const;
  void reopen(LaneState& state);
  void overtake_straggler(size_t lane);

  std::span<Lane> lanes_;
  std::mutex mutex_;
  std::condition_variable consumer_wake_;
  std::vector<LaneState> states_;
  std::map<uint64_t, Range> open_;
  std::map<uint64_t, size_t> holders_;  ///< Lanes by the first position they owe.
  std::map<uint64_t, Delivery> waiting_;
  uint64_t next_position_;
  uint64_t furthest_leased_;
  size_t most_waiting_bytes_;  ///< For each lane.
  std::chrono::duration<double> look_around_;
  double total_rate_ = 0;
  bool woken_ = false;
  bool closed_ = false;
};

}  // namespace gpuprimes
