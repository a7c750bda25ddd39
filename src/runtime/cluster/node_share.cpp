#include "runtime/cluster/node_share.hpp"

#include "core/gpu_sharing.hpp"

namespace gpuprimes {

std::vector<size_t> share_of_node(const Cluster& cluster, const std::vector<size_t>& gpus) {
  const GpuSharing sharing =
      gpu_sharing.value_or(GpuSharing{cluster.place_on_node(), cluster.processes_on_node()});
  std::vector<size_t> share = {gpus[sharing.place % gpus.size()]};
  for (size_t i = sharing.place + sharing.processes; i < gpus.size(); i += sharing.processes)
    share.push_back(gpus[i]);
  return share;
}

}  // namespace gpuprimes
