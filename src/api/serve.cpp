// A peer's side of cluster/protocol.hpp. It shares each chunk among its own lanes through the same seam.
#include <utility>

#include "api/session.hpp"
#include "runtime/chunk_board.hpp"
#include "runtime/cluster/protocol.hpp"
#include "runtime/pipeline.hpp"
#include "scan/question.hpp"
#include "summatory/prime_count.hpp"

namespace gpuprimes {
namespace {

std::unique_ptr<Task> decode_task(std::span<const uint64_t> words, uint64_t threads) {
  const bool is_term = !words.empty() && words.front() == static_cast<uint64_t>(TaskKind::gourdon_term);
  return is_term ? gourdon::decode_task(words, threads) : QuestionTask::decode(words);
}

class Peer {
 public:
  explicit Peer(Cluster& cluster) : cluster_(cluster) {}

  Message prepare(Assignment assignment) {
    lanes_.clear();
    const Algorithm algorithm = std::exchange(assignment.options.algorithm, Algorithm::automatic);
    const bool verify = std::exchange(assignment.options.verify, false);
    // Devices stay open while the options stay the same.
    const Message options = Assignment{assignment.options, {}}.encode();
    if (!session_ || options.words != options_.words || options.text() != options_.text()) {
      assignment.options.cluster = &cluster_;
      session_ = std::make_unique<Session>(assignment.options);
      options_ = options;
    }
    task_ = decode_task(assignment.task, session_->host_threads());
    // The coordinator asks only for tasks that are worth starting a GPU.
    lanes_ = session_->make_lanes(*task_, session_->place(std::numeric_limits<double>::infinity()), algorithm,
                                  verify);

    std::string names;
    for (const Lane& lane : lanes_) {
      if (!names.ends_with(lane.device)) names += (names.empty() ? "" : " + ") + lane.device;
    }
    return {MessageKind::ready, chunk_sizes(task_->positions().first), text_payload(names)};
  }

  Message compute(Range chunk) {
    const auto report = [&](const Message& message) {
      send_message(cluster_, 0, message);
      const std::optional<Message> answer = receive_message(cluster_, 0);
      if (!answer || answer->kind != MessageKind::proceed) throw ChunkWithdrawn{};
    };
    PipelineHooks hooks;
    hooks.accept = [&](const Part& part, const std::string& /*device*/) {
      report({MessageKind::part, {part.range.first, part.range.last, part.found}, part.payload});
      return true;
    };
    hooks.tick = [&] { report({MessageKind::working}); };
    hooks.tick_seconds = 0.25;
    // Only the coordinator can tell the user of a failed device, so the whole peer steps down.
    hooks.warn = [](const std::string& message) {
      throw Error(ErrorKind::device_failed, message.substr(0, message.rfind(';')));
    };
    try {
      run_pipeline(chunk, lanes_, hooks);
    } catch (const ChunkWithdrawn&) {
      return {MessageKind::finished, chunk_sizes(chunk.first)};
    }
    return {MessageKind::finished, chunk_sizes(chunk.last)};
  }

 private:
  [[nodiscard]] std::vector<uint64_t> chunk_sizes(uint64_t position) const {
    ChunkSizes total{0, 0};
    for (const Lane& lane : lanes_) {
      const ChunkSizes sizes = lane.worker->chunk_sizes(position);
      total = {saturating_add(total.smallest, sizes.smallest), saturating_add(total.largest, sizes.largest)};
    }
    return {total.smallest, total.largest};
  }

  Cluster& cluster_;
  Message options_;
  std::unique_ptr<Session> session_;
  std::unique_ptr<Task> task_;
  std::vector<Lane> lanes_;
};

}  // namespace

void serve(Cluster& cluster) {
  Peer peer(cluster);
  while (const std::optional<Message> request = receive_message(cluster, 0)) {
    Message answer;
    try {
      answer = request->kind == MessageKind::task
                   ? peer.prepare(Assignment::decode(*request))
                   : peer.compute({request->words.at(0), request->words.at(1)});
    } catch (const std::exception&) {
      answer = failure_message();
    }
    send_message(cluster, 0, answer);
  }
}

}  // namespace gpuprimes
