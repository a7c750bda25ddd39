#pragma once

#include <map>
#include <set>

#include "opencl/discovery.hpp"

namespace gpuprimes {

/// What "auto" has learned against devices, in this process and from the notes of earlier ones.
class TrackRecord {
 public:
  /// How a GPU has fared so far at one kind of work.
  struct Probation {
    double gpu_seconds = 0;
    double race_seconds = 0;      ///< Of those, with the host running beside it.
    double consumer_seconds = 0;  ///< Of those, with the consumer at work.
    bool passed = false;
  };

  /// Why an earlier process found that the device cannot be used, if it did.
  static std::optional<std::string> lasting_failure(const opencl::FoundDevice& device);

  /// In this process.
  [[nodiscard]] bool has_failed(const opencl::FoundDevice& device) const {
    return failed_.contains(device.info.index);
  }
  /// Whether it has failed or is slower than the host, in this process or an earlier one.
  bool speaks_against(const opencl::FoundDevice& device, const std::string& work, uint64_t host_threads);

  void add_failure(const opencl::FoundDevice& device, const std::string& cause, bool lasting);
  void add_slowness(const opencl::FoundDevice& device, const std::string& work, uint64_t host_threads);
  Probation& probation(const opencl::FoundDevice& device, const std::string& work) {
    return probations_[{device.info.index, work}];
  }

 private:
  using DeviceAndWork = std::pair<size_t, std::string>;

  std::set<size_t> failed_;
  std::map<DeviceAndWork, bool> verdicts_;
  std::map<DeviceAndWork, Probation> probations_;
};

}  // namespace gpuprimes
