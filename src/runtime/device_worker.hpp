#pragma once

#include "opencl/queue.hpp"
#include "runtime/worker.hpp"

namespace gpuprimes {

/// Computes chunks with one queue, and owns the kernels and buffers that this takes.
using Rig = std::function<void(Range, const PartSink&)>;

/// A rig from a class with a member `compute`.
template <typename T, typename... Arguments>
Rig make_rig(Arguments&&... arguments) {
  const std::shared_ptr<T> rig = std::make_shared<T>(std::forward<Arguments>(arguments)...);
  return [rig](Range chunk, const PartSink& sink) { rig->compute(chunk, sink); };
}

/// A lane of a device. If memory runs out, it starts again with a new rig and a smaller budget.
class DeviceWorker final : public Worker {
 public:
  using Sizes = std::function<ChunkSizes(uint64_t position)>;
  /// Sizes the rig's buffers by the queue's memory budget.
  using RigFactory = std::function<Rig(opencl::Queue&)>;

  DeviceWorker(opencl::Device& device, uint64_t memory_budget, Sizes sizes, RigFactory factory)
      : device_(device),
        memory_budget_(memory_budget),
        sizes_(std::move(sizes)),
        factory_(std::move(factory)) {}

  [[nodiscard]] ChunkSizes chunk_sizes(uint64_t position) const override { return sizes_(position); }
  void compute(Range chunk, const PartSink& sink) override;
  [[nodiscard]] Usage usage() const override { return queue_ ? queue_->usage() : Usage{}; }

 private:
  opencl::Device& device_;
  uint64_t memory_budget_;
  Sizes sizes_;
  RigFactory factory_;
  std::unique_ptr<opencl::Queue> queue_;
  Rig rig_;
};

}  // namespace gpuprimes
