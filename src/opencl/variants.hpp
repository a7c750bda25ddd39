// For a program that can be compiled in several ways, of which a driver may refuse or spoil the boldest.
#pragma once

#include <span>

#include "opencl/device.hpp"

namespace gpuprimes::opencl {

struct Variant {
  std::string defines;
  uint64_t group_size = 1;
  ProgramCheck check;
  bool only_for_small_groups = false;  ///< Not worth trying unless larger groups were the trouble.
};

struct ChosenVariant {
  size_t index = 0;
  Program program;
};

/// The first that builds, fits the kernels' limit on groups and passes its check. Later runs go straight to
/// it, so `warn` hears of the others once. Throws the last failure if there is none.
ChosenVariant first_working_variant(Device& device, const std::string& file,
                                    std::span<const Variant> variants,
                                    const std::function<void(const std::string&)>& warn);

}  // namespace gpuprimes::opencl
