#include "cli/mpi/launch.hpp"

#include <cstdlib>
#include <filesystem>
#include <set>
#include <system_error>

#include "os/file.hpp"

namespace gpuprimes::cli {
namespace {

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

void add_open_devices(std::set<std::string>& devices, const char* folder, std::string_view prefix) {
  std::error_code missing;
  for (const std::filesystem::path& device : std::filesystem::directory_iterator(folder, missing)) {
    if (device.filename().string().starts_with(prefix) && !os::is_read_only(device))
      devices.insert(device.string());
  }
}

}  // namespace

std::string gpu_allotment() {
  std::string allotment;
  for (const char* name :
       {"CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL", "ZE_AFFINITY_MASK"}) {
    allotment += variable(name) + "\n";
  }
  // Where Slurm bars a task from the others' devices, those variables count from 0 in every task.
  std::set<std::string> devices;
  add_open_devices(devices, "/dev", "nvidia");
  add_open_devices(devices, "/dev/dri", "renderD");
  for (const std::string& device : devices) allotment += device + "\n";
  return allotment;
}

bool is_one_of_several_slurm_tasks() {
  // Open MPI's and MPICH's own launchers set these. Under `srun mpirun ...` each task is a job of its own.
  if (!variable("OMPI_COMM_WORLD_SIZE").empty() || !variable("MPI_LOCALNRANKS").empty()) return false;
  const std::string tasks = variable("SLURM_STEP_NUM_TASKS");
  return !tasks.empty() && tasks != "1";
}

}  // namespace gpuprimes::cli
