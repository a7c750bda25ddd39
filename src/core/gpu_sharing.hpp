#pragma once

#include <cstddef>
#include <optional>

namespace gpuprimes {

/// This process among those of its machine that have been given the same GPUs.
struct GpuSharing {
  std::size_t place;
  std::size_t processes;
};

/// The public Cluster cannot gain a method, so gpuprimes-mpi sets this before it starts any work. Without it,
/// all the processes of a machine are taken to see the same GPUs.
inline std::optional<GpuSharing> gpu_sharing;

}  // namespace gpuprimes
