#pragma once

#include <map>
#include <set>

#include "runtime/task.hpp"

namespace gpuprimes {

/// Where a task runs.
struct Placement {
  bool host = false;
  std::vector<opencl::Device*> devices{};
  bool peers = false;  ///< The cluster's other processes help.

  [[nodiscard]] bool has_gpu() const {
    return std::any_of(devices.begin(), devices.end(),
                       [](const opencl::Device* device) { return !device->found().is_cpu(); });
  }
};

/// What lasts from one question to the next: the options, and the devices that they have opened.
class Session {
 public:
  explicit Session(Options options);

  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] const std::string& device_request() const { return request_; }
  [[nodiscard]] bool device_is_automatic() const { return request_ == "auto"; }
  /// Options that only an OpenCL device can follow.
  [[nodiscard]] bool has_launch_options() const {
    return options_.local_size != 0 || options_.groups != 0 || options_.local_memory != 0;
  }
  [[nodiscard]] uint64_t host_threads() const;
  /// Warns once of each thing.
  void warn(const std::string& message);

  /// The devices that the options name. "auto" decides by the task's cost on one host thread.
  Placement place(double host_core_seconds);
  /// A lane for each host thread and device. A device that fails is left out if others remain.
  std::vector<Lane> make_lanes(const Task& task, const Placement& placement, Algorithm algorithm,
                               bool verify);

  /// What all the lanes of a device may use together.
  [[nodiscard]] uint64_t memory_budget(const opencl::Device& device) const;
  const opencl::Inventory& inventory();
  opencl::Device& open(size_t index);
  /// Seconds of discovery and of building since this session began.
  [[nodiscard]] Timings startup_so_far() const;

  RunInfo last_run;

 private:
  /// Makes one worker. A null device is the host.
  Lane make_lane(const Task& task, opencl::Device* device, WorkerSettings settings, uint64_t sharing);
  [[nodiscard]] std::vector<size_t> share_of_node(const std::vector<size_t>& gpus) const;
  Placement open_all(bool host, const std::vector<size_t>& indices);

  Options options_;
  std::string request_;
  std::optional<opencl::Inventory> inventory_;
  std::map<size_t, std::unique_ptr<opencl::Device>> devices_;
  std::map<const opencl::Device*, std::optional<SieveShape>> profiles_;
  std::set<std::string> warnings_;
  double discovery_seconds_ = 0;
  double host_seconds_spent_ = 0;
};

}  // namespace gpuprimes
