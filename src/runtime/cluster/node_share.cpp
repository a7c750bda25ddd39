#include "runtime/cluster/node_share.hpp"

namespace gpuprimes {

std::vector<size_t> share_of_node(const Cluster& cluster, const opencl::Inventory& /*inventory*/,
                                  const std::vector<size_t>& gpus) {
  const size_t place = cluster.place_on_node();
  std::vector<size_t> share = {gpus[place % gpus.size()]};
  const size_t stride = cluster.processes_on_node();
  for (size_t i = place + stride; i < gpus.size(); i += stride) share.push_back(gpus[i]);
  return share;
}

}  // namespace gpuprimes
