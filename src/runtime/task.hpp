#pragma once

#include "runtime/worker.hpp"
#include "sieve/device/shape.hpp"

namespace gpuprimes {

/// How one worker is to go about a task.
struct WorkerSettings {
  Algorithm algorithm = Algorithm::sieve;
  uint64_t lanes = 1;    ///< That share the task.
  bool witness = false;  ///< Take another route than usual, to check a worker that takes the usual one.
  LaunchLimits limits{};
  std::optional<SieveShape> tuned{};
  bool only_tuned = false;  ///< Fail if that shape does, instead of falling back on others.
  uint64_t memory_budget = 0;
};

/// The first word of an encoded task.
enum class TaskKind : uint64_t { question = 1, gourdon_term = 2 };

/// Work that can be cut into chunks, and the workers that can do it. It must outlive them.
class Task {
 public:
  virtual ~Task() = default;
  [[nodiscard]] virtual Range positions() const = 0;
  [[nodiscard]] virtual std::unique_ptr<Worker> host_worker(const WorkerSettings& settings) const = 0;
  [[nodiscard]] virtual std::unique_ptr<Worker> device_worker(opencl::Device& device,
                                                              const WorkerSettings& settings) const = 0;
  /// More than one lets a GPU overlap work: above all computing with transferring.
  [[nodiscard]] virtual uint64_t lanes_per_gpu() const { return 1; }
  /// The widest chunk whose results take about this many bytes.
  [[nodiscard]] virtual uint64_t chunk_for_bytes(uint64_t /*position*/, uint64_t /*bytes*/) const {
    return kMax64;
  }
  /// For other processes. Empty if the task cannot leave this one.
  [[nodiscard]] virtual std::vector<uint64_t> encode() const { return {}; }
};

}  // namespace gpuprimes
