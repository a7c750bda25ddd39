#include "opencl/device_choice.hpp"

#include <cctype>
#include <charconv>
#include <sstream>

#include <fmt/format.h>

#include "gpuprimes/error.hpp"

#include "core/wording.hpp"

namespace gpuprimes::opencl {
namespace {

std::string list_devices(const Inventory& inventory, const std::vector<size_t>& indices) {
  std::string text;
  for (const size_t index : indices) {
    text += fmt::format("{}{} ({})", text.empty() ? "" : ", ", index, inventory.devices[index].info.name);
  }
  return text;
}

template <typename Predicate>
std::vector<size_t> devices_where(const Inventory& inventory, const Predicate& wanted) {
  std::vector<size_t> indices;
  for (const FoundDevice& device : inventory.devices) {
    if (wanted(device)) indices.push_back(device.info.index);
  }
  return indices;
}

std::vector<size_t> usable_devices(const Inventory& inventory) {
  return devices_where(inventory, [](const FoundDevice& device) { return device.usable(); });
}

std::vector<size_t> devices_named(const Inventory& inventory, const std::string& part) {
  return devices_where(inventory, [&](const FoundDevice& device) {
    return normalize_name(device.info.name).find(part) != std::string::npos;
  });
}

Error missing(const Inventory& inventory, const std::string& what) {
  const std::vector<size_t> usable = usable_devices(inventory);
  std::string message = what + ". ";
  message += drivers_problems(inventory);
  message += usable.empty()
                 ? installation_advice(inventory)
                 : fmt::format("For {} there are: {}, host", wording.device, list_devices(inventory, usable));
  return {ErrorKind::device_missing, message};
}

std::vector<size_t> resolve(const Inventory& inventory, const std::string& word) {
  if (word == "gpu" || word == "cpu") {
    const std::optional<size_t> best =
        strongest_device(inventory, word == "gpu" ? DeviceType::gpu : DeviceType::cpu);
    if (!best)
      throw missing(inventory, fmt::format("no OpenCL {} was found", word == "gpu" ? "GPU" : "CPU device"));
    return {*best};
  }
  if (word == "all") {
    std::vector<size_t> all = all_gpus(inventory);
    if (all.empty()) all = usable_devices(inventory);
    if (all.empty()) throw missing(inventory, "no OpenCL device was found");
    return all;
  }
  if (word.find_first_not_of("0123456789") == std::string::npos) {
    size_t index = inventory.devices.size();
    std::from_chars(word.data(), word.data() + word.size(), index);
    if (index >= inventory.devices.size()) throw missing(inventory, "no device has the index " + word);
    return {index};
  }
  const std::vector<size_t> matches = devices_named(inventory, word);
  if (matches.empty()) throw missing(inventory, "no device has '" + word + "' in its name");
  for (const size_t match : matches) {
    if (inventory.devices[match].info.name == inventory.devices[matches.front()].info.name) continue;
    throw Error(ErrorKind::invalid_argument,
                fmt::format("'{}' matches different devices: {}. Give an index, or more of the name", word,
                            list_devices(inventory, matches)));
  }
  return {matches.front()};
}

// For devices of two platforms, whose drivers have different names for one card.
bool may_be_one_card(const FoundDevice& one, const FoundDevice& other) {
  if (one.info.type != other.info.type) return false;
  if (one.pci_bus && other.pci_bus) return one.pci_bus == other.pci_bus;
  return one.vendor_id == other.vendor_id || one.info.name == other.info.name;
}

std::vector<std::string> split_request(const Inventory& inventory, const std::string& request) {
  // Some names hold a comma themselves.
  if (request.size() > 1 && !devices_named(inventory, request).empty()) return {request};
  std::vector<std::string> words;
  std::istringstream stream(request + ",");
  for (std::string word; std::getline(stream, word, ',');) words.push_back(normalize_name(word));
  return words;
}

}  // namespace

std::string normalize_name(std::string_view name) {
  std::string text(name);
  for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  text.erase(text.find_last_not_of(" \t\r\n") + 1);
  return text.erase(0, text.find_first_not_of(" \t"));
}

std::vector<size_t> by_strength(const Inventory& inventory, DeviceType type) {
  std::vector<size_t> indices = devices_where(
      inventory, [&](const FoundDevice& device) { return device.info.type == type && device.usable(); });
  std::ranges::stable_sort(indices, std::greater(),
                           [&](size_t index) { return inventory.devices[index].strength; });
  return indices;
}

std::optional<size_t> strongest_device(const Inventory& inventory, DeviceType type) {
  const std::vector<size_t> indices = by_strength(inventory, type);
  return indices.empty() ? std::nullopt : std::optional(indices.front());
}

std::vector<size_t> all_gpus(const Inventory& inventory) {
  return devices_where(inventory, [&](const FoundDevice& device) {
    const auto lists_it_earlier = [&](const FoundDevice& other) {
      return other.usable() && other.platform < device.platform && may_be_one_card(other, device);
    };
    return device.info.type == DeviceType::gpu && device.usable() &&
           std::none_of(inventory.devices.begin(), inventory.devices.end(), lists_it_earlier);
  });
}

DeviceChoice choose_devices(const Inventory& inventory, const std::string& request) {
  DeviceChoice choice;
  for (const std::string& word : split_request(inventory, request)) {
    if (word.empty() || word == "auto") {
      throw Error(ErrorKind::invalid_argument,
                  fmt::format("the device list '{}' has {}; write it like gpu,host or 0,1", request,
                              word.empty() ? "an empty entry" : "'auto', which must stand alone"));
    }
    if (word == "host") {
      choice.host = true;
      continue;
    }
    for (const size_t index : resolve(inventory, word)) {
      if (!inventory.devices[index].usable()) {
        throw missing(inventory, fmt::format("device {} cannot be used", index));
      }
      if (std::count(choice.devices.begin(), choice.devices.end(), index) == 0)
        choice.devices.push_back(index);
    }
  }
  return choice;
}

std::string drivers_problems(const Inventory& inventory) {
  std::string text;
  for (const std::string& problem : inventory.problems) text += "A driver is faulty: " + problem + ". ";
  for (const FoundDevice& device : inventory.devices) {
    if (!device.usable())
      text += fmt::format("Device {} {}. ", list_devices(inventory, {device.info.index}), device.obstacle);
  }
  return text;
}

std::string installation_advice(const Inventory& inventory) {
  // The loader says nothing of a driver that it could not load, so that looks like none at all.
  return fmt::format(
      "{} Install your GPU's OpenCL driver (on Debian nvidia-opencl-icd, rocm-opencl-icd or "
      "intel-opencl-icd), or "
      "pocl-opencl-icd for the CPU. A container also needs the GPU passed in and its .icd file in "
      "/etc/OpenCL/vendors. An installed driver can fail under low limits on open files or memory. {} needs "
      "no OpenCL",
      inventory.platforms.empty() ? "No OpenCL platform could be loaded."
                                  : "No OpenCL platform has a usable device.",
      wording.host_device);
}

}  // namespace gpuprimes::opencl
