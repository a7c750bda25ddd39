#pragma once

#include "gpuprimes/cluster.hpp"

namespace gpuprimes {

/// Which of the GPUs that this process sees are its own to use. `gpus` are indices, and not empty.
std::vector<size_t> share_of_node(const Cluster& cluster, const std::vector<size_t>& gpus);

}  // namespace gpuprimes
