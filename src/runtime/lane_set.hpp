#pragma once

#include <list>

#include "runtime/session.hpp"
#include "runtime/task.hpp"
#include "runtime/verified_worker.hpp"

namespace gpuprimes {

/// The lanes that share a task, each with its part of a device's memory or of the host's threads.
struct LaneSet {
  std::list<Witness> witnesses;
  std::vector<Lane> lanes;

  void add_usage_to(RunInfo& info) const;
  [[nodiscard]] opencl::LaunchSize largest_launch() const;
};

/// A device that fails is taken out of the placement, with a warning. The last one is thrown as DeviceLost.
/// With `verify` each device is checked by the next one, or by itself if it is alone.
LaneSet make_lanes(Session& session, const Task& task, Route& route, bool verify);

}  // namespace gpuprimes
