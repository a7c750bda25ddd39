#pragma once

#include "runtime/cluster/protocol.hpp"

namespace gpuprimes {

/// The coordinator's lanes for its peers, one each. They prepare while the coordinator does.
class PeerLanes {
 public:
  /// Does nothing without a cluster, or for a task that cannot be encoded.
  PeerLanes(Cluster* cluster, std::vector<uint64_t> task, const Options& options, Algorithm algorithm,
            bool verify);
  /// Takes the answers that collect did not, so that the peers are ready for another task.
  ~PeerLanes();
  PeerLanes(const PeerLanes&) = delete;
  PeerLanes& operator=(const PeerLanes&) = delete;

  /// Waits for the peers. One whose device failed is left out, with a warning.
  std::vector<Lane> collect(const std::function<void(const std::string&)>& warn);

 private:
  Cluster* cluster_;
  size_t asked_ = 0;
  size_t answered_ = 0;
};

}  // namespace gpuprimes
