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
  std::string obstacle;  ///< Why it cannot run the kernels, as words to follow its name. Empty if it can.
  uint32_t vendor_id = 0;
  std::optional<uint32_t> pci_bus;
  uint64_t largest_allocation = 0;
  double strength = 0;  ///< Only for comparing devices of one type.
  Traits traits;
  std::shared_ptr<cl::Device> handle;

  [[nodiscard]] bool usable() const { return obstacle.empty(); }
};

struct Inventory {
  std::vector<PlatformInfo> platforms;
  std::vector<FoundDevice> devices;   ///< By index.
  std::vector<std::string> problems;  ///< Drivers that failed to answer, and were left out.
};

Inventory discover();

}  // namespace gpuprimes::opencl
