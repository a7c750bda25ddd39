#include "runtime/cluster/remote_worker.hpp"

#include <fmt/core.h>

namespace gpuprimes {
namespace {

std::string rank_name(size_t peer) { return fmt::format("rank {}", peer + 1); }

Message await_peer(Cluster& cluster, size_t peer) {
  const std::optional<Message> message = receive_message(cluster, peer);
  if (!message) throw Error(ErrorKind::device_failed, rank_name(peer) + " has left");
  if (message->kind == MessageKind::failed) throw_failure(*message, rank_name(peer));
  return *message;
}

class RemoteWorker final : public Worker {
 public:
  RemoteWorker(Cluster& cluster, size_t peer, ChunkSizes sizes)
      : cluster_(cluster), peer_(peer), sizes_(sizes) {}

  [[nodiscard]] ChunkSizes chunk_sizes(uint64_t /*position*/) const override { return sizes_; }

  void compute(Range chunk, const PartSink& sink) override {
    send_message(cluster_, peer_, {MessageKind::chunk, {chunk.first, chunk.last}});
    // The last part is held back until the peer has finished, for it ends the lease.
    std::optional<Part> last_part;
    for (;;) {
      const Message message = await_peer(cluster_, peer_);
      if (message.kind == MessageKind::finished) {
        sizes_ = {message.words.at(0), message.words.at(1)};
        break;
      }
      try {
        sink.check_stop();
        if (message.kind == MessageKind::part) {
          Part part{{message.words.at(0), message.words.at(1)}, message.words.at(2), message.rest};
          if (part.range.last == chunk.last) {
            last_part = std::move(part);
          } else {
            sink.emit(std::move(part));
          }
        }
      } catch (...) {
        send_message(cluster_, peer_, {MessageKind::withdraw});
        receive_message(cluster_, peer_);
        throw;
      }
      send_message(cluster_, peer_, {MessageKind::proceed});
    }
    if (!last_part) throw Error(ErrorKind::device_failed, rank_name(peer_) + " left its chunk unfinished");
    sink.emit(std::move(*last_part));
  }

 private:
  Cluster& cluster_;
  size_t peer_;
  ChunkSizes sizes_;
};

}  // namespace

PeerLanes::PeerLanes(Cluster* cluster, std::vector<uint64_t> task, const Options& options,
                     Algorithm algorithm, bool verify)
    : cluster_(cluster) {
  if (cluster == nullptr || task.empty()) return;
  Assignment assignment{options, std::move(task)};
  assignment.options.algorithm = algorithm;
  assignment.options.verify = verify;
  const Message message = assignment.encode();
  for (; asked_ < cluster->peers(); ++asked_) send_message(*cluster, asked_, message);
}

PeerLanes::~PeerLanes() {
  while (answered_ < asked_) cluster_->receive(answered_++);
}

std::vector<Lane> PeerLanes::collect(const std::function<void(const std::string&)>& warn) {
  std::vector<Lane> lanes;
  while (answered_ < asked_) {
    const size_t peer = answered_++;
    try {
      const Message ready = await_peer(*cluster_, peer);
      lanes.push_back({fmt::format("{} ({})", ready.text(), rank_name(peer)),
                       std::make_unique<RemoteWorker>(*cluster_, peer,
                                                      ChunkSizes{ready.words.at(0), ready.words.at(1)})});
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::device_failed) throw;
      warn(std::string(error.what()) + "; its work goes to the others");
    }
  }
  return lanes;
}

}  // namespace gpuprimes
