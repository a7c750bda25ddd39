#pragma once

#include <functional>
#include <memory>

namespace cl {
class CommandQueue;
}  // namespace cl

namespace gpuprimes::opencl {

/// A queue's place among all in the process whose widest launches must run alone.
///
/// PoCL loads a kernel anew for each launch that is wider than any before. If another launch of it is running
/// then, on whatever device, PoCL 5 releases the wrong copy, and Ubuntu's build aborts.
class LaunchTurns {
 public:
  /// The queue must outlive this.
  explicit LaunchTurns(const cl::CommandQueue& queue);
  LaunchTurns(const LaunchTurns&) = delete;
  LaunchTurns& operator=(const LaunchTurns&) = delete;
  ~LaunchTurns();

  void launch_beside_others(const std::function<void()>& enqueue) const;
  void launch_alone(const std::function<void()>& enqueue) const;

 private:
  struct Queues;
  const cl::CommandQueue& queue_;
  std::shared_ptr<Queues> all_;
};

}  // namespace gpuprimes::opencl
