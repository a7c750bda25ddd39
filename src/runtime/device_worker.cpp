#include "runtime/device_worker.hpp"

namespace gpuprimes {

void DeviceWorker::compute(Range chunk, const PartSink& sink) {
  constexpr uint64_t kSmallestBudget = 8 * kMiB;
  const auto emit = [&](Part part) {
    chunk.first = part.range.last + 1;
    sink.emit(std::move(part));
  };
  for (bool retried = false;; retried = true) {
    try {
      if (!queue_) queue_ = std::make_unique<opencl::Queue>(device_, memory_budget_);
      queue_->set_stop_check(sink.check_stop);
      if (!rig_) rig_ = factory_(*queue_);
      rig_(chunk, {emit, sink.check_stop});
      return;
    } catch (const opencl::OutOfMemory&) {
      if (retried && memory_budget_ <= kSmallestBudget) throw;
      rig_ = nullptr;
      queue_.reset();
      memory_budget_ = std::min(memory_budget_, std::max(memory_budget_ / 4, kSmallestBudget));
    }
  }
}

}  // namespace gpuprimes
