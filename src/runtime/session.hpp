#pragma once

#include <map>
#include <set>

#include "opencl/launch_limits.hpp"
#include "runtime/placement.hpp"
#include "runtime/track_record.hpp"

namespace gpuprimes {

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

  /// The devices that the options name. "auto" takes the best GPU that nothing speaks against if that
  /// saves time, and else the host.
  Placement place(const Estimate& estimate = {});
  /// Whether "auto" would look for a GPU for this.
  [[nodiscard]] bool is_worth_a_gpu(const Estimate& estimate) const;
  /// Whether it has looked for a GPU, and found none.
  [[nodiscard]] bool lacks_gpu() const { return lacks_gpu_; }
  /// How long "auto" would take to find and open a GPU, and to close it at the end.
  [[nodiscard]] double gpu_start_seconds() const;
  /// Many small questions add up: once they have cost as much as starting a GPU, it is started.
  void count_host_seconds(double seconds) { host_seconds_spent_ += seconds; }

  /// Warns that the work goes elsewhere. If "auto" chose the device, it will not again.
  void report_loss(const Placement& placement, const DeviceLost& lost);
  /// The same for the one GPU of a placement that lost its race with the host.
  void report_slowness(const Placement& placement);
  /// Places the work again if "auto" has learned better since.
  void renew(Placement& placement);
  TrackRecord& track_record() { return track_record_; }

  /// What all the lanes of a device may use together.
  [[nodiscard]] uint64_t memory_budget(const opencl::Device& device) const;
  /// The OpenCL devices that the options name, with "auto" standing for `for_auto`. The host is refused.
  std::vector<size_t> named_devices(const std::string& for_auto);
  const opencl::Inventory& inventory();
  opencl::Device& open(size_t index);
  /// Seconds of discovery and of building since this session began.
  [[nodiscard]] Timings startup_so_far() const;

  RunInfo last_run;
  RunDetails details;

 private:
  Placement open_all(bool host, const std::vector<size_t>& indices);
  Placement place_automatically(const Estimate& estimate);
  /// What "auto" may take, in groups that work together, the best first.
  std::vector<std::vector<size_t>> automatic_candidates();
  bool is_ruled_out(size_t index, const std::string& work);

  Options options_;
  std::string request_;
  std::optional<opencl::Inventory> inventory_;
  std::map<size_t, std::unique_ptr<opencl::Device>> devices_;
  std::set<std::string> warnings_;
  TrackRecord track_record_;
  bool lacks_gpu_ = false;
  double discovery_seconds_ = 0;
  double host_seconds_spent_ = 0;
};

}  // namespace gpuprimes
