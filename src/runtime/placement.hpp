#pragma once

#include "opencl/device.hpp"
#include "runtime/lane.hpp"

namespace gpuprimes {

inline DeviceId id_of(const opencl::Device& device) {
  return {DeviceId::Kind::opencl, device.found().info.index};
}

/// What "auto" goes by: the seconds that some work takes on all the host's threads, and on an open GPU.
struct Estimate {
  double host_seconds = 0;
  double gpu_seconds = 0;
  /// Names the kind of work. A GPU that proves slow at one kind may be fast at another.
  std::string work{};

  /// A GPU's fixed costs can make it lose short jobs, which says nothing of long ones.
  [[nodiscard]] std::string kind() const { return host_seconds < 1 ? work + ", in short jobs" : work; }
};

/// Where a task runs.
struct Placement {
  bool host = false;
  std::vector<opencl::Device*> devices{};
  bool peers = false;  ///< The cluster's other processes help.
  /// Why "auto" chose these devices. Empty if the user did, and nothing may stand in for them.
  std::optional<Estimate> automatic{};
  bool host_beats_gpus = false;  ///< So the peers, too, leave theirs alone.

  [[nodiscard]] bool has_gpu() const {
    return std::any_of(devices.begin(), devices.end(),
                       [](const opencl::Device* device) { return device->traits().is_gpu; });
  }
  /// False, and no change, if nothing else would remain in this process.
  bool leave_out(DeviceId device) {
    if (devices.size() + (host ? 1 : 0) < 2) return false;
    host = host && device != DeviceId{};
    std::erase_if(devices, [&](const opencl::Device* open) { return id_of(*open) == device; });
    return true;
  }
};

/// How some positions of a task are done.
struct Route {
  Placement placement;
  Algorithm algorithm = Algorithm::sieve;
  Algorithm host_algorithm = algorithm;  ///< What the host would do instead.
  std::optional<Range> positions{};      ///< Empty for all that remain.
  bool opening = false;                  ///< It only bridges the wait for a faster route's first result.
  bool brief = false;                    ///< The host would take only milliseconds.
};

}  // namespace gpuprimes
