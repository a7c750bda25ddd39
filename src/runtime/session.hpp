#pragma once

#include <future>
#include <map>
#include <set>

#include "opencl/launch_limits.hpp"
#include "os/clock.hpp"
#include "runtime/gpu_records.hpp"
#include "runtime/placement.hpp"

namespace gpuprimes {

/// What lasts from one question to the next: the options, and the devices that they have opened.
class Session : AutoChoice::Surroundings {
 public:
  explicit Session(Options options);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  [[nodiscard]] const Options& options() const { return options_; }
  void set_prove(bool prove) { options_.prove = prove; }
  void set_checkpoint(Checkpoint* checkpoint) { options_.checkpoint = checkpoint; }
  [[nodiscard]] bool device_is_automatic() const { return request_ == "auto"; }
  /// Options that only an OpenCL device can follow.
  [[nodiscard]] bool has_launch_options() const { return opencl::LaunchLimits::of(options_).any(); }
  [[nodiscard]] uint64_t host_threads() const;
  /// Warns once of each thing.
  void warn(const std::string& message);
  void warn_of_lost_device(const std::string& cause) { warn(cause + "; its work goes to the others"); }

  /// Whether "auto" is free to choose between the host and a GPU.
  [[nodiscard]] bool chooses_freely() const { return device_is_automatic() && !has_launch_options(); }
  /// Whether these options are sound, and let the asking thread find a few primes in any way it likes.
  static bool may_skip_planning(const Options& options);
  [[nodiscard]] bool may_skip_planning() const { return may_skip_planning_; }
  AutoChoice& choice() { return choice_; }

  /// The devices that the options name. "auto" takes the best GPU if that saves time, and else the host.
  Placement place(const Cost& cost);
  /// For work that takes no time.
  Placement place();
  /// For work that another process has found to be worth a GPU.
  Placement place_for_peer();
  /// What does most of a placement's work.
  Machine machine_of(const Placement& placement);
  /// Measures an open device, and keeps the result in place of any earlier one.
  void measure_afresh(opencl::Device& device);

  /// Warns that the work goes elsewhere. If "auto" chose the device, it will not again.
  void report_loss(const Placement& placement, const DeviceLost& lost);

  /// What all the lanes of a device may use together.
  [[nodiscard]] uint64_t memory_budget(const opencl::Device& device) const;
  /// The OpenCL devices that the options name, with "auto" standing for `for_auto`. The host is refused.
  std::vector<size_t> named_devices(const std::string& for_auto);
  const opencl::Inventory& inventory();
  /// No thread may outlive a question, or a process that forks would wait for it for ever.
  void await_discovery() const {
    if (discovery_.valid()) discovery_.wait();
  }
  opencl::Device& open(size_t index);
  /// Seconds of discovery and of building since this session began.
  [[nodiscard]] Timings startup_so_far() const;

  RunInfo last_run;

 private:
  Placement open_all(bool host, const std::vector<size_t>& indices);
  Placement place_as_named();
  /// On the devices that find_gpu has found, or else on the host.
  Placement place_automatically();
  /// What "auto" may take, in groups that work together, the best first.
  std::vector<std::vector<size_t>> automatic_candidates();
  /// Measures the device if this is its first use.
  Speeds speeds_of(size_t index);
  /// False if the device fails, which is then reported.
  bool survives(size_t index, const std::function<void()>& work);

  double now() override { return age_.seconds(); }
  double host_speed() override;
  void prepare_to_find_gpu() override;
  std::optional<Speeds> find_gpu(bool forgives) override;
  std::optional<Speeds> measure_gpu() override;
  void say_gpu_is_left_out(bool fell_behind) override;

  Options options_;
  std::string request_;
  bool may_skip_planning_ = may_skip_planning(options_);
  std::future<opencl::Inventory> discovery_;  ///< If it was begun beside the work.
  std::optional<opencl::Inventory> inventory_;
  std::map<size_t, std::unique_ptr<opencl::Device>> devices_;
  std::set<std::string> warnings_;
  GpuRecords records_;
  std::vector<size_t> found_;  ///< By the latest call of find_gpu.
  Stopwatch age_;
  double discovery_seconds_ = 0;
  AutoChoice choice_;
};

}  // namespace gpuprimes
