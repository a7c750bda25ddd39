// What the launcher has given this process.
#pragma once

#include <string>

namespace gpuprimes::cli {

/// Equal for two processes of a machine if they have been given the same GPUs. It starts no driver.
std::string gpu_allotment();

/// Whether srun itself started this process, beside others.
bool is_one_of_several_slurm_tasks();

}  // namespace gpuprimes::cli
