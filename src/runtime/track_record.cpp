#include "runtime/track_record.hpp"

#include <fmt/format.h>

#include "opencl/device_notes.hpp"

namespace gpuprimes {
namespace {

constexpr const char* kFailure = "failure";
// Another program may have been keeping the GPU busy.
constexpr std::chrono::days kSlownessMemory{1};

std::string slowness(const std::string& work, uint64_t host_threads) {
  return fmt::format("slower than {} host threads at {}", host_threads, work);
}

}  // namespace

std::optional<std::string> TrackRecord::lasting_failure(const opencl::FoundDevice& device) {
  return opencl::read_note(device, kFailure, opencl::kFailureMemory);
}

bool TrackRecord::speaks_against(const opencl::FoundDevice& device, const std::string& work,
                                 uint64_t host_threads) {
  const DeviceAndWork key{device.info.index, work};
  if (!verdicts_.contains(key)) {
    verdicts_[key] =
        lasting_failure(device) || opencl::read_note(device, slowness(work, host_threads), kSlownessMemory);
  }
  return has_failed(device) || verdicts_[key];
}

void TrackRecord::add_failure(const opencl::FoundDevice& device, const std::string& cause, bool lasting) {
  failed_.insert(device.info.index);
  if (lasting) opencl::write_note(device, kFailure, cause);
}

void TrackRecord::add_slowness(const opencl::FoundDevice& device, const std::string& work,
                               uint64_t host_threads) {
  verdicts_[{device.info.index, work}] = true;
  opencl::write_note(device, slowness(work, host_threads), "");
}

}  // namespace gpuprimes
