#pragma once

#include "opencl/launch_limits.hpp"
#include "runtime/worker.hpp"

namespace gpuprimes {
namespace opencl {
class Queue;
}

/// A witness moves its boundaries by this many of its smallest steps.
inline constexpr uint32_t kWitnessSkew = 517;
/// Of a device's memory, what a lane can gain from, unless its task says otherwise.
inline constexpr uint64_t kUsualLaneBytes = 1024 * kMiB;

/// How one worker is to go about a task.
struct WorkerSettings {
  Algorithm algorithm = Algorithm::sieve;
  uint64_t lanes = 1;         ///< That share the task.
  uint64_t devices = 1;       ///< That those are on, beside the host.
  uint64_t threads = 1;       ///< Host threads that it may use for its tables, its own included.
  uint64_t all_threads = 1;   ///< What the host's lanes may use together, if nothing else needs any.
  bool verified = false;      ///< Its parts are compared with another worker's.
  bool witness = false;       ///< Take another route than usual, to check a worker that takes the usual one.
  bool checkpointed = false;  ///< Its parts should take seconds at most, even if that costs some speed.
  opencl::LaunchLimits limits{};
  uint64_t memory_budget = 0;                      ///< On the host, 0 sets no limit.
  std::optional<Range> positions{};                ///< What the lanes will be asked, if not all of the task.
  std::function<void(const std::string&)> warn{};  ///< Only while the worker is being made.
  opencl::Queue* lent_queue = nullptr;  ///< It may work on this one, and then reports no usage of its own.
};

/// Work that can be cut into chunks, and the workers that can do it. It must outlive them.
///
/// For verification, any two workers' payloads for a chunk must be equal when joined end to end.
class Task {
 public:
  virtual ~Task() = default;
  [[nodiscard]] virtual Range positions() const = 0;
  [[nodiscard]] virtual std::unique_ptr<Worker> host_worker(const WorkerSettings& settings) const = 0;
  /// Builds the kernels too, so that a device that cannot is found out before it has a chunk.
  [[nodiscard]] virtual std::unique_ptr<Worker> device_worker(opencl::Device& device,
                                                              const WorkerSettings& settings) const = 0;
  /// More than one lets a GPU overlap work: above all computing with transferring.
  [[nodiscard]] virtual uint64_t lanes_per_gpu(Algorithm /*algorithm*/) const { return 1; }
  /// Of a device's memory: what its lanes share, and how much more each can gain from.
  [[nodiscard]] virtual uint64_t shared_bytes() const { return 0; }
  [[nodiscard]] virtual uint64_t useful_lane_bytes() const { return kUsualLaneBytes; }
  /// The least that a lane of the host needs, beside the shared bytes and its waiting results.
  [[nodiscard]] virtual uint64_t least_host_lane_bytes() const { return 5 * kMiB; }
  /// The widest chunk whose results take about this many bytes.
  [[nodiscard]] virtual uint64_t chunk_for_bytes(uint64_t /*position*/, uint64_t /*bytes*/) const {
    return kMax64;
  }
  /// For progress: the share of its time that the positions before this one take.
  [[nodiscard]] virtual double share_before(uint64_t position, Algorithm /*algorithm*/) const {
    return static_cast<double>(position - positions().first) / static_cast<double>(width(positions()));
  }
};

/// One that is always placed on the host.
class HostTask : public Task {
 public:
  [[nodiscard]] std::unique_ptr<Worker> device_worker(opencl::Device& /*device*/,
                                                      const WorkerSettings& /*settings*/) const final {
    fail_assertion("this task is placed on the host", __func__);
  }
};

}  // namespace gpuprimes
