#include "runtime/session.hpp"

#include <cstdlib>
#include <thread>

#include <fmt/format.h>

#include "gpuprimes/cluster.hpp"

#include "core/gpu_start.hpp"
#include "core/wording.hpp"
#include "opencl/device_choice.hpp"
#include "opencl/device_notes.hpp"
#include "os/clock.hpp"
#include "os/machine.hpp"
#include "runtime/cluster/node_share.hpp"

namespace gpuprimes {
namespace {

constexpr uint64_t kMostThreads = 4096;
constexpr uint64_t kLeastMemory = 16 * kMiB;
// Measured: finding, opening and closing a GPU.
constexpr double kGpuStartSeconds = 0.3;

std::string requested_device(const Options& options) {
  const char* variable = std::getenv("GPUPRIMES_DEVICE");
  if (!options.device.empty()) return opencl::normalize_name(options.device);
  const std::string request = opencl::normalize_name(variable != nullptr ? variable : "");
  return request.empty() ? "auto" : request;
}

}  // namespace

Session::Session(Options options) : options_(std::move(options)), request_(requested_device(options_)) {
  const auto refuse = [](const std::string& message) { throw Error(ErrorKind::invalid_argument, message); };
  if (options_.threads > kMostThreads)
    refuse(fmt::format("{} may be 1 to {}", wording.threads, kMostThreads));
  if (options_.max_memory != 0 && options_.max_memory < kLeastMemory)
    refuse(fmt::format("{} must be at least 16M", wording.max_memory));
  if (request_ == "host" && has_launch_options()) {
    refuse(fmt::format("{}, {} and {} apply to OpenCL devices, not to the host; use {}", wording.local_size,
                       wording.groups, wording.local_memory, wording.threads));
  }
}

uint64_t Session::host_threads() const {
  if (options_.threads != 0) return options_.threads;
  const uint64_t cores = os::usable_cores();
  if (options_.cluster == nullptr) return cores;
  return std::clamp<uint64_t>(std::thread::hardware_concurrency() / options_.cluster->processes_on_node(), 1,
                              cores);
}

void Session::warn(const std::string& message) {
  if (options_.on_warning && warnings_.insert(message).second) options_.on_warning(message);
}

const opencl::Inventory& Session::inventory() {
  if (!inventory_) {
    const Stopwatch stopwatch;
    inventory_ = opencl::discover();
    lacks_gpu_ = opencl::all_gpus(*inventory_).empty();
    discovery_seconds_ += stopwatch.seconds();
  }
  return *inventory_;
}

opencl::Device& Session::open(size_t index) {
  if (!devices_.contains(index)) {
    const std::vector<opencl::FoundDevice>& all = inventory().devices;
    const std::string& name = all[index].info.name;
    const bool has_twin = std::count_if(all.begin(), all.end(), [&](const opencl::FoundDevice& other) {
                            return other.info.name == name;
                          }) > 1;
    const Stopwatch stopwatch;
    devices_.emplace(index, std::make_unique<opencl::Device>(
                                all[index], has_twin ? fmt::format("{} #{}", name, index) : name));
    discovery_seconds_ += stopwatch.seconds();
  }
  return *devices_[index];
}

Timings Session::startup_so_far() const {
  Timings timings{.discovery = discovery_seconds_};
  for (const auto& [index, device] : devices_) timings.build += device->build_seconds();
  return timings;
}

Placement Session::open_all(bool host, const std::vector<size_t>& indices) {
  Placement placement{host, {}, options_.cluster != nullptr && options_.cluster->peers() != 0};
  for (const size_t index : indices) {
    try {
      placement.devices.push_back(&open(index));
      opencl::LaunchLimits::of(options_).check(*placement.devices.back());
    } catch (const Error& error) {
      const bool others_remain = host || !placement.devices.empty() || index != indices.back();
      if (error.kind() != ErrorKind::device_failed || !others_remain) throw;
      warn_of_lost_device(error.what());
    }
  }
  return placement;
}

double Session::gpu_start_seconds() const { return devices_.empty() && !lacks_gpu_ ? kGpuStartSeconds : 0; }

bool Session::is_worth_a_gpu(const Estimate& estimate) const {
  return estimate.gpu_seconds +
             std::max(share_of_gpu_start * gpu_start_seconds() - host_seconds_spent_, 0.0) <
         estimate.host_seconds;
}

std::vector<std::vector<size_t>> Session::automatic_candidates() {
  const std::vector<size_t> gpus = opencl::all_gpus(inventory());
  // The host engine is the faster way to use a CPU.
  if (gpus.empty() && has_launch_options()) return {opencl::choose_devices(inventory(), "cpu").devices};
  if (!gpus.empty() && options_.cluster != nullptr) return {share_of_node(*options_.cluster, gpus)};
  std::vector<std::vector<size_t>> candidates;
  for (const size_t index : opencl::by_strength(inventory(), DeviceType::gpu)) candidates.push_back({index});
  return candidates;
}

bool Session::is_ruled_out(size_t index, const std::string& work) {
  const opencl::FoundDevice& device = inventory().devices[index];
  // Options for a device must not go unheeded without a warning.
  return has_launch_options() ? track_record_.has_failed(device)
                              : track_record_.speaks_against(device, work, host_threads());
}

Placement Session::place_automatically(const Estimate& estimate) {
  Placement placement = open_all(false, {});
  placement.automatic = estimate;
  for (const std::vector<size_t>& candidates : automatic_candidates()) {
    for (const size_t index : candidates) {
      try {
        if (!is_ruled_out(index, estimate.kind()))
          placement.devices.push_back(open_all(false, {index}).devices.at(0));
      } catch (const Error& error) {
        if (error.kind() != ErrorKind::device_failed) throw;
        report_loss(placement, {{DeviceId::Kind::opencl, index}, error});
      }
    }
    if (!placement.devices.empty()) return placement;
  }
  return open_all(true, {});
}

Placement Session::place(const Estimate& estimate) {
  if (request_ == "host") return open_all(true, {});
  if (device_is_automatic()) {
    if (has_launch_options() || is_worth_a_gpu(estimate)) return place_automatically(estimate);
    // Work too short for a GPU is too short for other processes.
    Placement on_host = estimate.host_seconds < kGpuStartSeconds ? Placement{true} : open_all(true, {});
    on_host.host_beats_gpus = true;
    return on_host;
  }
  const std::vector<size_t> gpus = opencl::all_gpus(inventory());
  if (options_.cluster != nullptr && !gpus.empty() && (request_ == "gpu" || request_ == "all"))
    return open_all(false, share_of_node(*options_.cluster, gpus));
  const opencl::DeviceChoice choice = opencl::choose_devices(inventory(), request_);
  return open_all(choice.host, choice.devices);
}

void Session::report_loss(const Placement& placement, const DeviceLost& lost) {
  if (!placement.automatic || lost.device.kind != DeviceId::Kind::opencl)
    return warn_of_lost_device(lost.what());
  const opencl::FoundDevice& device = inventory().devices[lost.device.index];
  track_record_.add_failure(device, lost.what(), lost.lasting);
  const std::string memory = fmt::format(", now and for {} days unless it passes {}",
                                         opencl::kFailureMemory.count(), wording.selftest);
  warn(fmt::format("{} failed, so another GPU or the host does its work{}. The cause: {}", device.info.name,
                   lost.lasting ? memory : "", lost.what()));
}

void Session::report_slowness(const Placement& placement) {
  const opencl::Device& gpu = *placement.devices.front();
  track_record_.add_slowness(gpu.found(), placement.automatic->kind(), host_threads());
  warn(fmt::format(
      "{} is slower than the host at this kind of work, so it is left out of it, now and for a day",
      gpu.label()));
}

void Session::renew(Placement& placement) {
  const auto ruled_out = [&](const opencl::Device* device) {
    return is_ruled_out(device->found().info.index, placement.automatic->kind());
  };
  if (placement.automatic && std::ranges::any_of(placement.devices, ruled_out))
    placement = place_automatically(Estimate(*placement.automatic));
}

std::vector<size_t> Session::named_devices(const std::string& for_auto) {
  const opencl::DeviceChoice choice =
      opencl::choose_devices(inventory(), device_is_automatic() ? for_auto : request_);
  require_argument(!choice.host, fmt::format("this is for OpenCL devices, not for the host; name one with {}",
                                             wording.device));
  return choice.devices;
}

uint64_t Session::memory_budget(const opencl::Device& device) const {
  // OpenCL cannot tell how much is free, so half is left to the display and to other programs.
  const uint64_t share = device.found().info.global_memory_bytes / 2;
  return options_.max_memory != 0 ? std::min(options_.max_memory, share) : share;
}

}  // namespace gpuprimes
