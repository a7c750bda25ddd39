#pragma once

#include <atomic>
#include <future>

#include "os/clock.hpp"
#include "runtime/lane_set.hpp"

namespace gpuprimes {

/// Finds out whether the GPU that "auto" chose is slower than the host. If it is not plainly faster than the
/// host's estimate, the host works on the same positions beside it for a while, and its results are dropped.
class HostRace {
 public:
  /// The route has one GPU, and `positions` are those that its estimate is for.
  HostRace(Session& session, const Task& task, const Route& route, Range positions, bool verify);
  ~HostRace();
  HostRace(const HostRace&) = delete;
  HostRace& operator=(const HostRace&) = delete;

  void count_consumer_seconds(double seconds) { probation_.consumer_seconds += seconds; }
  /// Call it often, with the positions that the GPU has yet to deliver.
  bool host_has_won(Range rest, Pace gpu);

 private:
  void start_host(Range rest);
  [[nodiscard]] bool gpu_may_be_plainly_faster(Pace gpu) const;
  void count_time();

  Session& session_;
  const Task& task_;
  Algorithm algorithm_;
  bool verify_;
  double estimated_host_seconds_;
  double estimated_host_pace_;
  TrackRecord::Probation& probation_;
  Stopwatch age_;
  Stopwatch since_counted_;
  double best_gpu_pace_ = 0;

  LaneSet host_;
  double positions_in_round_ = 0;  ///< The smallest chunk for each of the host's lanes.
  Stopwatch since_start_;
  std::atomic<double> host_positions_ = 0;
  std::atomic<double> host_finish_seconds_ = 0;  ///< 0 until it has done all.
  std::atomic<bool> stop_ = false;
  std::future<void> running_;
};

}  // namespace gpuprimes
