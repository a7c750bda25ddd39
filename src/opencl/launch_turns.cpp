#include "opencl/launch_turns.hpp"

#include <mutex>
#include <set>
#include <shared_mutex>

#include "opencl/driver.hpp"

namespace gpuprimes::opencl {

struct LaunchTurns::Queues {
  std::shared_mutex mutex;
  std::set<const cl::CommandQueue*> members;
};

LaunchTurns::LaunchTurns(const cl::CommandQueue& queue) : queue_(queue) {
  // Shared, because a user's static Engine may outlive it.
  static const std::shared_ptr<Queues> in_process = std::make_shared<Queues>();
  all_ = in_process;
  const std::lock_guard lock(all_->mutex);
  all_->members.insert(&queue_);
}

LaunchTurns::~LaunchTurns() {
  const std::lock_guard lock(all_->mutex);
  all_->members.erase(&queue_);
}

void LaunchTurns::launch_beside_others(const std::function<void()>& enqueue) const {
  const std::shared_lock lock(all_->mutex);
  enqueue();
}

// A queue's errors are left for its own next wait to report.
void LaunchTurns::launch_alone(const std::function<void()>& enqueue) const {
  const std::lock_guard lock(all_->mutex);
  for (const cl::CommandQueue* member : all_->members) {
    if (member != &queue_) clFinish(member->get());
  }
  enqueue();
  // A queue that joins later waits for this one before its first launch.
  if (all_->members.size() > 1) clFinish(queue_.get());
}

}  // namespace gpuprimes::opencl
