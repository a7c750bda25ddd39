// Holds the kernels of scans against the host engine before their first use, by small questions.
#pragma once

#include "runtime/task.hpp"

namespace gpuprimes {

void build_trial_division(opencl::Device& device, const WorkerSettings& settings);

/// `file` is one of some question's OnDevice::kKernelFiles.
void build_reducer(opencl::Device& device, std::string_view file, const WorkerSettings& settings);

}  // namespace gpuprimes
