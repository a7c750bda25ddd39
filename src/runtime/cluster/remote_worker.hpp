// The coordinator's side of protocol.hpp.
#pragma once

#include "runtime/cluster/protocol.hpp"
#include "runtime/session.hpp"

namespace gpuprimes {

/// The coordinator's lanes for its peers, one each. They prepare while the coordinator does.
class PeerLanes {
 public:
  /// Does nothing without a cluster.
  PeerLanes(Cluster* cluster, const message::Assign& assignment);
  /// Takes the answers that `lanes` did not, so that the peers are ready for another task.
  ~PeerLanes();
  PeerLanes(const PeerLanes&) = delete;
  PeerLanes& operator=(const PeerLanes&) = delete;

  /// Waits for the peers. One whose device failed is left out, with a warning.
  const std::vector<Lane>& lanes(Session& session);

 private:
  Cluster* cluster_;
  size_t asked_ = 0;
  size_t answered_ = 0;
  std::vector<Lane> lanes_;
};

}  // namespace gpuprimes
