#pragma once

#include <map>
#include <set>

#include "opencl/launch_limits.hpp"
#include "runtime/lane.hpp"

namespace gpuprimes {

inline DeviceId id_of(const opencl::Device& device) {
  return {DeviceId::Kind::opencl, device.found().info.index};
}

/// Where a task runs.
struct Placement {
  bool host = false;
  std::vector<opencl::Device*> devices{};
  bool peers = false;  ///< The cluster's other processes help.

  [[nodiscard]] bool has_gpu() const {
    return std::any_of(devices.begin(), devices.end(),
                       [](const opencl::Device* device) { return device->traits().is_gpu; });
  }
  /// False, and no change, if nothing else would remain in this process.
  bool leave_out(DeviceId device);
};

/// What lasts from one question to the next: the options, and the devices that they have opened.
class Session {
 public:
  explicit Session(Options options);

  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] bool device_is_automatic() const { return request_ == "auto"; }
  /// Options that only an OpenCL device can follow.
  [[nodiscard]] bool has_launch_options() const { return opencl::LaunchLimits::of(options_).any(); }
  [[nodiscard]] uint64_t host_threads() const;
  /// Warns once of each thing.
  void warn(const std::string& message);
  void warn_of_lost_device(const std::string& cause) { warn(cause + "; its work goes to the others"); }

  /// The devices that the options name. "auto" decides by the task's cost on one host thread.
  Placement place(double host_core_seconds);

  /// What all the lanes of a device may use together.
  [[nodiscard]] uint64_t memory_budget(const opencl::Device& device) const;
  /// The OpenCL devices that the options name, with "auto" standing for `for_auto`. The host is refused.
  std::vector<size_t> named_devices(const std::string& for_auto);
  const opencl::Inventory& inventory();
  opencl::Device& open(size_t index);
  /// Seconds of discovery and of building since this session began.
  [[nodiscard]] Timings startup_so_far() const;

  RunInfo last_run;

 private:
  Placement open_all(bool host, const std::vector<size_t>& indices);

  Options options_;
  std::string request_;
  std::optional<opencl::Inventory> inventory_;
  std::map<size_t, std::unique_ptr<opencl::Device>> devices_;
  std::set<std::string> warnings_;
  double discovery_seconds_ = 0;
  double host_seconds_spent_ = 0;
};

}  // namespace gpuprimes
