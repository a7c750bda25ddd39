#pragma once

#include <memory>

#include "gpuprimes/devices.hpp"

#include "core/integers.hpp"

namespace cl {
class Device;
}

namespace gpuprimes::opencl {

/// What is known of a device beyond the standard's queries. All vendor checks end here.
struct Quirks {
  bool inline_ptx = false;          ///< Its compiler takes NVIDIA assembly.
  uint64_t static_local_bytes = 0;  ///< If not 0, a static local array may be this large.
  uint64_t atomic_cache_bytes = 0;  ///< The largest bitmap on which global atomics stay fast.
  bool wrong_event_times = false;
};

struct FoundDevice {
  DeviceInfo info;
  size_t platform = 0;
  std::string platform_version;
  uint64_t largest_allocation = 0;
  double strength = 0;  ///< Only for comparing devices of one type.
  Quirks quirks;
  std::shared_ptr<cl::Device> handle;

  [[nodiscard]] bool usable() const { return info.available && info.compiler_available; }
  [[nodiscard]] bool is_cpu() const { return info.type == DeviceType::cpu; }
};

struct Inventory {
  std::vector<PlatformInfo> platforms;
  std::vector<FoundDevice> devices;   ///< By index.
  std::vector<std::string> problems;  ///< Drivers that failed to answer, and were left out.
};

Inventory discover();

}  // namespace gpuprimes::opencl
