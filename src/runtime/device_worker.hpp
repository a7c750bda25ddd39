#pragma once

#include "opencl/queue.hpp"
#include "runtime/task.hpp"

namespace gpuprimes {

/// Makes the buffers and tables for a queue, sized by its memory budget, and returns what computes with them.
using SetUpQueue = std::function<ComputeChunk(opencl::Queue&)>;

/// Sets up a T(queue, arguments...), which has a member `compute`.
template <typename T, typename... Arguments>
SetUpQueue set_up(Arguments... arguments) {
  return [=](opencl::Queue& queue) -> ComputeChunk {
    return [state = std::make_shared<T>(queue, arguments...)](Range chunk, const PartSink& sink) {
      state->compute(chunk, sink);
    };
  };
}

/// Works on one queue of a device. After any throw it sets up a new queue, since the old one's tables may be
/// half made. If memory ran out, it does so at once, with a smaller budget.
class DeviceWorker final : public Worker {
 public:
  DeviceWorker(opencl::Device& device, const WorkerSettings& settings, SizeChunks sizes,
               SetUpQueue set_up_queue)
      : device_(device),
        memory_budget_(settings.memory_budget),
        queue_(settings.lent_queue),
        sizes_(std::move(sizes)),
        set_up_(std::move(set_up_queue)) {}

  [[nodiscard]] ChunkSizes chunk_sizes(uint64_t position) const override { return sizes_(position); }
  void compute(Range chunk, const PartSink& sink) override;
  [[nodiscard]] opencl::Usage usage() const override { return usage_; }

 private:
  opencl::Device& device_;
  uint64_t memory_budget_;
  opencl::Queue* queue_;
  SizeChunks sizes_;
  SetUpQueue set_up_;
  opencl::Usage usage_;
  std::optional<opencl::Queue> own_queue_;
  ComputeChunk compute_;
};

}  // namespace gpuprimes
