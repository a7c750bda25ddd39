#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "gpuprimes/export.h"

namespace gpuprimes {

enum class DeviceType { gpu, cpu, accelerator, other };

struct DeviceInfo {
  std::size_t index = 0;  ///< Counted across all platforms; Options::device accepts it.
  std::string name;
  std::string vendor;
  std::string version;
  std::string driver_version;
  DeviceType type = DeviceType::other;
  std::uint64_t global_memory_bytes = 0;
  std::uint64_t local_memory_bytes = 0;
  std::vector<std::size_t> max_work_item_sizes;  ///< One a dimension.
  std::size_t max_work_group_size = 0;
  unsigned compute_units = 0;
  bool available = false;
  bool compiler_available = false;
};

struct PlatformInfo {
  std::string name;
  std::string vendor;
  std::string version;
  std::vector<DeviceInfo> devices;
};

struct SystemInfo {
  std::vector<PlatformInfo> platforms;  ///< Empty when no OpenCL driver is installed.
  std::optional<std::size_t> gpu;       ///< The index that "gpu" picks.
  std::optional<std::size_t> cpu;       ///< The index that "cpu" picks.
  std::string advice;                   ///< Why devices are left out, and what to install.
};

[[nodiscard]] GPUPRIMES_API SystemInfo system_info();

/// The library's version, such as "2.0.0".
[[nodiscard]] GPUPRIMES_API const char* version();

}  // namespace gpuprimes
