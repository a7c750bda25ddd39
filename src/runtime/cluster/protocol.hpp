// What a coordinator and a peer say to each other. They take turns, and run the same release.
//
//   coordinator                  peer
//   task                    ->   ready | failed
//   chunk                   ->   part | working | finished | failed
//   proceed | withdraw      ->   the same; one of these answers each part and each working
#pragma once

#include <optional>

#include "gpuprimes/cluster.hpp"

#include "runtime/worker.hpp"

namespace gpuprimes {

enum class MessageKind : uint64_t { task, ready, chunk, part, working, proceed, withdraw, finished, failed };

/// Some words, and then any bytes.
struct Message {
  MessageKind kind = MessageKind::finished;
  std::vector<uint64_t> words{};
  Payload rest{};

  [[nodiscard]] std::string text() const { return {rest.as<char>().data(), rest.bytes.size()}; }
};

Payload text_payload(const std::string& text);
void send_message(Cluster& cluster, size_t peer, const Message& message);
/// Empty for the empty message that dismisses a peer.
std::optional<Message> receive_message(Cluster& cluster, size_t peer);

/// All that a peer needs to know to make its lanes.
struct Assignment {
  Options options;  ///< Without callbacks, checkpoint or cluster.
  std::vector<uint64_t> task;

  [[nodiscard]] Message encode() const;
  static Assignment decode(const Message& message);
};

/// Call it in a handler: describes the exception being handled.
Message failure_message();
[[noreturn]] void throw_failure(const Message& message, const std::string& where);

}  // namespace gpuprimes
