#include "runtime/device_worker.hpp"

#include <utility>

namespace gpuprimes {

void DeviceWorker::compute(Range chunk, const PartSink& sink) {
  constexpr uint64_t kSmallestBudget = 8 * kMiB;
  const auto emit = [&](Part part) {
    chunk.first = part.range.last + 1;
    sink.emit(std::move(part));
  };
  for (bool retried = false;; retried = true) {
    try {
      opencl::Queue* queue = std::exchange(queue_, nullptr);
      if (queue == nullptr) {
        compute_ = nullptr;
        queue = &own_queue_.emplace(device_, memory_budget_, usage_);
      }
      queue->set_stop_check(sink.check_stop);
      if (!compute_) compute_ = set_up_(*queue);
      compute_(chunk, {emit, sink.check_stop});
      queue_ = queue;
      return;
    } catch (const opencl::OutOfMemory&) {
      if (retried && memory_budget_ <= kSmallestBudget) throw;
      memory_budget_ = std::min(memory_budget_, std::max(memory_budget_ / 4, kSmallestBudget));
    }
  }
}

}  // namespace gpuprimes
