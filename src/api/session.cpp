#include "api/session.hpp"

#include <cstdlib>
#include <thread>

#include <fmt/core.h>

#include "gpuprimes/cluster.hpp"

#include "opencl/selection.hpp"
#include "os/clock.hpp"
#include "os/system.hpp"
#include "runtime/verified_worker.hpp"
#include "sieve/device/profile.hpp"

namespace gpuprimes {
namespace {

constexpr uint64_t kMostThreads = 4096;
constexpr uint64_t kLeastMemory = 16 * kMiB;
constexpr uint64_t kLaneMemory = 1024 * kMiB;       // a lane gains nothing from more
constexpr uint64_t kSharedLaneMemory = 400 * kMiB;  // with less, a lane cannot keep all large primes
constexpr uint64_t kVerifiedChunkBytes = 32 * kMiB;
// Measured: finding and opening a GPU, and setting up a task on one that is open.
constexpr double kGpuStartSeconds = 0.35;
constexpr double kGpuTaskSeconds = 0.003;

std::string requested_device(const Options& options) {
  const char* variable = std::getenv("GPUPRIMES_DEVICE");
  if (!options.device.empty()) return opencl::normalize_name(options.device);
  const std::string request = opencl::normalize_name(variable != nullptr ? variable : "");
  return request.empty() ? "auto" : request;
}

// Tries each item, and goes on without those whose device fails, unless nothing would remain.
template <typename Item, typename Attempt>
void attempt_each(Session& session, const std::vector<Item>& items, bool others_remain,
                  const Attempt& attempt) {
  std::vector<std::string> failures;
  for (const Item& item : items) {
    try {
      attempt(item);
    } catch (const Error& error) {
      failures.emplace_back(error.what());
      if (error.kind() != ErrorKind::device_failed || (failures.size() == items.size() && !others_remain))
        throw;
    }
  }
  for (const std::string& failure : failures) session.warn(failure + "; its work goes to the others");
}

}  // namespace

Session::Session(Options options) : options_(std::move(options)), request_(requested_device(options_)) {
  const auto refuse = [](const std::string& message) { throw Error(ErrorKind::invalid_argument, message); };
  if (options_.threads > kMostThreads) refuse(fmt::format("--threads may be 1 to {}", kMostThreads));
  if (options_.max_memory != 0 && options_.max_memory < kLeastMemory)
    refuse("--max-memory must be at least 16M");
  if (request_ == "host" && has_launch_options()) {
    refuse(
        "--local-size, --groups and --local-memory apply to OpenCL devices, not to the host; use --threads");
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

std::vector<size_t> Session::share_of_node(const std::vector<size_t>& gpus) const {
  const size_t place = options_.cluster->place_on_node();
  std::vector<size_t> share = {gpus[place % gpus.size()]};
  const size_t stride = options_.cluster->processes_on_node();
  for (size_t i = place + stride; i < gpus.size(); i += stride) share.push_back(gpus[i]);
  return share;
}

Placement Session::open_all(bool host, const std::vector<size_t>& indices) {
  Placement placement{host, {}, options_.cluster != nullptr && options_.cluster->peers() != 0};
  attempt_each(*this, indices, host, [&](size_t index) {
    opencl::Device& device = open(index);
    LaunchLimits{options_.local_size, options_.groups, options_.local_memory}.check(device);
    placement.devices.push_back(&device);
  });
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
    return open_all(false, share_of_node(gpus));
  }
  const std::string best = gpus.empty() ? "cpu" : "gpu";
  const opencl::DeviceChoice choice =
      opencl::choose_devices(inventory(), device_is_automatic() ? best : request_);
  return open_all(choice.host, choice.devices);
}

uint64_t Session::memory_budget(const opencl::Device& device) const {
  // OpenCL cannot tell how much is free, so half is left to the display and to other programs.
  const uint64_t share = device.found().info.global_memory_bytes / 2;
  return options_.max_memory != 0 ? std::min(options_.max_memory, share) : share;
}

Lane Session::make_lane(const Task& task, opencl::Device* device, WorkerSettings settings, uint64_t sharing) {
  if (device == nullptr) return {"host", task.host_worker(settings)};
  if (!profiles_.contains(device)) {
    profiles_[device] = load_profile(*device, [&](const std::string& message) { warn(message); });
  }
  settings.tuned = profiles_[device];
  settings.limits = {options_.local_size, options_.groups, options_.local_memory};
  settings.memory_budget = std::min(memory_budget(*device) / sharing, kLaneMemory);
  return {device->label(), task.device_worker(*device, settings)};
}

std::vector<Lane> Session::make_lanes(const Task& task, const Placement& placement, Algorithm algorithm,
                                      bool verify) {
  std::vector<opencl::Device*> places = placement.devices;
  if (placement.host) places.push_back(nullptr);
  const uint64_t routes = verify ? 2 : 1;
  const auto lanes_on = [&](const opencl::Device* device) -> uint64_t {
    if (device == nullptr) return host_threads();
    if (device->found().is_cpu()) return 1;
    return std::clamp<uint64_t>(memory_budget(*device) / routes / kSharedLaneMemory, 1, task.lanes_per_gpu());
  };
  WorkerSettings settings{algorithm, 0};
  for (const opencl::Device* device : places) settings.lanes += lanes_on(device);

  std::vector<Lane> lanes;
  std::vector<opencl::Device*> working;
  attempt_each(*this, places, false, [&](opencl::Device* device) {
    std::vector<Lane> more;
    more.push_back(make_lane(task, device, settings, lanes_on(device) * routes));
    // A small task needs few threads.
    const Range positions = task.positions();
    const uint64_t chunks =
        divide_up(width(positions), more.front().worker->chunk_sizes(positions.first).smallest);
    while (more.size() < std::min(lanes_on(device), chunks))
      more.push_back(make_lane(task, device, settings, lanes_on(device) * routes));
    std::move(more.begin(), more.end(), std::back_inserter(lanes));
    working.push_back(device);
  });
  if (!verify) return lanes;

  settings.witness = true;
  for (Lane& lane : lanes) {
    // Each device is checked by the next one, or by itself if it is alone.
    const auto runs_it = [&](const opencl::Device* device) {
      return lane.device == (device != nullptr ? device->label() : "host");
    };
    const size_t own =
        static_cast<size_t>(std::find_if(working.begin(), working.end(), runs_it) - working.begin());
    opencl::Device* other = working[(own + 1) % working.size()];
    const uint64_t sharing = other == nullptr ? 1 : 2 * std::max(lanes_on(other), lanes_on(working[own]));
    Lane witness = make_lane(task, other, settings, sharing);
    lane.worker = make_verified_worker(
        {lane.device, std::move(lane.worker)}, std::move(witness),
        [&task](uint64_t position) { return task.chunk_for_bytes(position, kVerifiedChunkBytes); });
  }
  return lanes;
}

}  // namespace gpuprimes
