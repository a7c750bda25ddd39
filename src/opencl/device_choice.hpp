// From the words of Options::device to devices.
#pragma once

#include <optional>
#include <string_view>

#include "opencl/discovery.hpp"

namespace gpuprimes::opencl {

struct DeviceChoice {
  bool host = false;
  std::vector<size_t> devices;
};

/// Lower case, without surrounding spaces.
std::string normalize_name(std::string_view name);

/// The usable devices of a type, the strongest first.
std::vector<size_t> by_strength(const Inventory& inventory, DeviceType type);
std::optional<size_t> strongest_device(const Inventory& inventory, DeviceType type);

/// Every usable GPU, once even if two platforms list it.
std::vector<size_t> all_gpus(const Inventory& inventory);

/// `request` is normalized, and is anything but "auto". Throws unless all that it names is there.
DeviceChoice choose_devices(const Inventory& inventory, const std::string& request);

/// Sentences on the drivers that failed to answer and the devices that cannot be used, each with a space
/// after.
std::string drivers_problems(const Inventory& inventory);

/// What to install, for an inventory without a usable device.
std::string installation_advice(const Inventory& inventory);

}  // namespace gpuprimes::opencl
