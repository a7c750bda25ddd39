#include "runtime/session.hpp"

#include <cstdlib>
#include <thread>

#include <fmt/format.h>

#include "gpuprimes/cluster.hpp"

#include "core/wording.hpp"
#include "opencl/device_choice.hpp"
#include "os/clock.hpp"
#include "os/machine.hpp"
#include "runtime/cluster/node_share.hpp"

namespace gpuprimes {
namespace {

constexpr uint64_t kMostThreads = 4096;
constexpr uint64_t kLeastMemory = 16 * kMiB;
// Measured: finding and opening a GPU, and setting up a task on one that is open.
constexpr double kGpuStartSeconds = 0.35;
constexpr double kGpuTaskSeconds = 0.003;

std::string requested_device(const Options& options) {
  const char* variable = std::getenv("GPUPRIMES_DEVICE");
  if (!options.device.empty()) return opencl::normalize_name(options.device);
  const std::string request = opencl::normalize_name(variable != nullptr ? variable : "");
  return request.empty() ? "auto" : request;
}

}  // namespace

bool Placement::leave_out(DeviceId device) {
  if (devices.size() + (host ? 1 : 0) < 2) return false;
  host = host && device != DeviceId{};
  std::erase_if(devices, [&](const opencl::Device* open) { return id_of(*open) == device; });
  return true;
}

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

Placement Session::place(double host_core_seconds) {
  if (request_ == "host") return open_all(true, {});
  if (device_is_automatic()) {
    // Many small tasks add up: once they have cost as much as starting a GPU, it is started.
    const double seconds = host_core_seconds / static_cast<double>(host_threads());
    const bool wants_device = has_launch_options();
    const double worth_it = devices_.empty()
                                ? std::max(kGpuStartSeconds - host_seconds_spent_, kGpuTaskSeconds)
                                : kGpuTaskSeconds;
    if (seconds < worth_it && !wants_device) {
      host_seconds_spent_ += seconds;
      return {true};
    }
    if (!wants_device && opencl::all_gpus(inventory()).empty()) {
      // The host engine is the faster way to use a CPU.
      return open_all(true, {});
    }
  }
  const std::vector<size_t> gpus = opencl::all_gpus(inventory());
  if (options_.cluster != nullptr && !gpus.empty() &&
      (device_is_automatic() || request_ == "gpu" || request_ == "all")) {
    return open_all(false, share_of_node(*options_.cluster, inventory(), gpus));
  }
  const std::string best = gpus.empty() ? "cpu" : "gpu";
  const opencl::DeviceChoice choice =
      opencl::choose_devices(inventory(), device_is_automatic() ? best : request_);
  return open_all(choice.host, choice.devices);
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
