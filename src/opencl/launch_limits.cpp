#include "opencl/launch_limits.hpp"

#include <bit>

#include <fmt/format.h>

#include "core/wording.hpp"

namespace gpuprimes::opencl {

void LaunchLimits::check(const Device& device) const {
  const auto refuse = [&](std::string_view option, uint64_t value, const std::string& allowed) {
    throw Error(ErrorKind::invalid_argument,
                fmt::format("{} cannot take {} {}; use {}", device.label(), option, value, allowed));
  };
  if (local_size != 0 && (!std::has_single_bit(local_size) || local_size > device.largest_group())) {
    refuse(wording.local_size, local_size,
           fmt::format("a power of two from 1 to {}", device.largest_group()));
  }
  if (groups > kMostGroups) refuse(wording.groups, groups, fmt::format("1 to {}", kMostGroups));
  if (local_memory != 0 && local_memory < kKiB) refuse(wording.local_memory, local_memory, "at least 1K");
}

}  // namespace gpuprimes::opencl
