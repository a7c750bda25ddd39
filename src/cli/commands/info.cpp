#include "cli/commands/commands.hpp"
#include "cli/output/json.hpp"
#include "cli/output/results.hpp"
#include "cli/refusal.hpp"

namespace gpuprimes::cli {
namespace {

std::string device_text(const DeviceInfo& device, const SystemInfo& system) {
  std::string text = fmt::format("  Device {}: {}\n", device.index, device.name);
  const auto add = [&](std::string_view label, std::string_view value) {
    text += fmt::format("    {:22}{}\n", label, value);
  };
  std::string sizes;
  for (const size_t size : device.max_work_item_sizes)
    sizes += fmt::format("{}{}", sizes.empty() ? "" : " x ", size);
  add("Vendor:", device.vendor);
  add("Version:", device.version);
  add("Type:", type_name(device.type));
  add("Global memory:", fmt::format("{} MB", device.global_memory_bytes >> 20));
  add("Local memory:", fmt::format("{} KB", device.local_memory_bytes >> 10));
  add("Work-item dimensions:", std::to_string(device.max_work_item_sizes.size()));
  add("Work-item sizes:", sizes);
  add("Largest work-group:", std::to_string(device.max_work_group_size));
  add("Compute units:", std::to_string(device.compute_units));
  add("Driver version:", device.driver_version);
  add("Available:", device.available ? "yes" : "no");
  add("Compiler available:", device.compiler_available ? "yes" : "no");
  if (system.gpu == device.index) add("Picked by:", "--device gpu");
  if (system.cpu == device.index) add("Picked by:", "--device cpu");
  return text;
}

std::string system_text(const SystemInfo& system) {
  std::string text = system.platforms.empty() ? "No OpenCL platform was found.\n" : "";
  for (const PlatformInfo& platform : system.platforms) {
    text += fmt::format("Platform: {}\n  Vendor:  {}\n  Version: {}\n", platform.name, platform.vendor,
                        platform.version);
    if (platform.devices.empty()) text += "  No devices.\n";
    for (const DeviceInfo& device : platform.devices) text += device_text(device, system);
    text += "\n";
  }
  const auto pick = [](std::optional<size_t> index) {
    return index ? fmt::format("device {}", *index) : std::string("nothing");
  };
  text += fmt::format("--device gpu picks {}, and --device cpu picks {}. --device host needs no OpenCL.\n",
                      pick(system.gpu), pick(system.cpu));
  return system.advice.empty() ? text : text + system.advice + "\n";
}

}  // namespace

int info_command(const Arguments& arguments) {
  arguments.refuse_operands_after(0);
  if (read_format(arguments) == Format::csv)
    refuse("--format csv does not apply to --info; use text or json");
  Results results(arguments);
  const SystemInfo system = system_info();
  const std::string object = to_json(system) + "\n";
  results.output().write(results.format() == Format::json ? object : system_text(system));
  results.finish_report(object);
  return kExitSuccess;
}

}  // namespace gpuprimes::cli
