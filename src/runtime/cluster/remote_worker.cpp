#include "runtime/cluster/remote_worker.hpp"

#include <optional>

#include <fmt/format.h>

namespace gpuprimes {
namespace {

std::string rank_name(size_t peer) { return fmt::format("rank {}", peer + 1); }

Message await_peer(Cluster& cluster, size_t peer) {
  const Payload bytes = cluster.receive(peer);
  if (bytes.items.empty()) throw Error(ErrorKind::device_failed, rank_name(peer) + " has left");
  Message message = decode(bytes);
  const message::Failed* failure = std::get_if<message::Failed>(&message);
  if (failure == nullptr) return message;
  const std::string text = rank_name(peer) + ": " + failure->text;
  if (failure->wrong_result) throw WrongResult(text);
  throw Error(failure->kind, text);
}

class RemoteWorker final : public Worker {
 public:
  RemoteWorker(Cluster& cluster, size_t peer, ChunkSizes sizes)
      : cluster_(cluster), peer_(peer), sizes_(sizes) {}

  [[nodiscard]] ChunkSizes chunk_sizes(uint64_t /*position*/) const override { return sizes_; }

  void compute(Range chunk, const PartSink& sink) override {
    cluster_.send(peer_, encode(message::Compute{chunk}));
    // The last part is held back until the peer has finished, for it ends the lease.
    std::optional<Part> last_part;
    for (;; cluster_.send(peer_, encode(message::Proceed{}))) {
      Message message = await_peer(cluster_, peer_);
      if (const message::Finished* finished = std::get_if<message::Finished>(&message)) {
        sizes_ = finished->sizes;
        if (last_part) sink.emit(std::move(*last_part));
        return;
      }
      try {
        sink.check_stop();
        if (std::holds_alternative<message::Working>(message)) continue;
        require_protocol(std::holds_alternative<message::Deliver>(message) && !last_part);
        Part& part = std::get<message::Deliver>(message).part;
        if (part.range.last == chunk.last) {
          last_part = std::move(part);
        } else {
          sink.emit(std::move(part));
        }
      } catch (...) {
        cluster_.send(peer_, encode(message::Withdraw{}));
        cluster_.receive(peer_);
        throw;
      }
    }
  }

 private:
  Cluster& cluster_;
  size_t peer_;
  ChunkSizes sizes_;
};

}  // namespace

PeerLanes::PeerLanes(Cluster* cluster, const message::Assign& assignment) : cluster_(cluster) {
  for (; cluster != nullptr && asked_ < cluster->peers(); ++asked_) cluster->send(asked_, encode(assignment));
}

PeerLanes::~PeerLanes() {
  while (answered_ < asked_) cluster_->receive(answered_++);
}

const std::vector<Lane>& PeerLanes::lanes(Session& session) {
  while (answered_ < asked_) {
    const size_t peer = answered_++;
    try {
      const Message answer = await_peer(*cluster_, peer);
      require_protocol(std::holds_alternative<message::Ready>(answer));
      const message::Ready& ready = std::get<message::Ready>(answer);
      if (!ready.warnings.empty()) session.warn(rank_name(peer) + ": " + ready.warnings);
      lanes_.push_back({{DeviceId::Kind::peer, peer},
                        fmt::format("{} ({})", ready.devices, rank_name(peer)),
                        std::make_shared<RemoteWorker>(*cluster_, peer, ready.sizes)});
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::device_failed) throw;
      session.warn_of_lost_device(error.what());
    }
  }
  return lanes_;
}

}  // namespace gpuprimes
