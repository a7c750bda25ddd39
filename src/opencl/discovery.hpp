#pragma once

#include <memory>

#include "gpuprimes/devices.hpp"

#include "opencl/traits.hpp"

namespace cl {
class Device;
}

namespace gpuprimes::opencl {

struct FoundDevice {
  DeviceInfo info;
  size_t platform = 0;
  std::string platform_version;
  uint64_t largest_allocation = 0;
  double strength = 0;  ///< Only for comparing devices of one type.
  Traits traits;
  std::shared_ptr<cl::Device> handle;

  [[nodiscard]] bool usable() const { return info.available && info.compiler_available; }
};

struct Inventory {
  std::vector<PlatformInfo> platforms;
  std::vector<FoundDevice> devices;   ///< By index.
  std::vector<std::string> problems;  ///< Drivers that failed to answer, and were left out.
};

Inventory discover();

}  // namespace gpuprimes::opencl
