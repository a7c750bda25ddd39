// What a coordinator and a peer say to each other. They take turns.
//
//   coordinator                  peer
//   Assign                  ->   Ready | Failed
//   Compute                 ->   Deliver | Working | Finished | Failed
//   Proceed | Withdraw      ->   the same; one of these answers each Deliver and each Working
//
// On the wire: the version, how many words follow, those words, and a part's bytes.
#pragma once

#include "gpuprimes/cluster.hpp"

#include "core/words.hpp"
#include "runtime/worker.hpp"

namespace gpuprimes {

/// Raise it with any change to an existing message, task or payload. Release 1.0 sent none.
inline constexpr uint64_t kProtocolVersion = 12;

constexpr bool is_known(Algorithm value) {
  return Algorithm::automatic <= value && value <= Algorithm::wheel;
}
constexpr bool is_known(ErrorKind value) {
  return ErrorKind::invalid_argument <= value && value <= ErrorKind::cancelled;
}

/// The options that decide which devices a peer opens, and how it uses them.
struct PeerOptions {
  Options options;

  static PeerOptions of(const Options& all) { return {all}; }
  void fields(auto& words) {
    words(options.device, options.threads, options.local_size, options.groups, options.local_memory,
          options.max_memory);
  }
};

namespace message {

struct Assign {
  PeerOptions peer;
  Algorithm algorithm = Algorithm::sieve;
  bool verify = false;
  Words task;
  void fields(auto& words) { words(peer, algorithm, verify, task); }
};
struct Ready {
  ChunkSizes sizes;
  std::string devices;
  std::string warnings{};
  void fields(auto& words) { words(sizes, devices, warnings); }
};
struct Compute {
  Range chunk;
  void fields(auto& words) { words(chunk); }
};
struct Deliver {
  Part part;  ///< Its payload follows the words.
  void fields(auto& words) { words(part.range, part.found); }
};
struct Working {
  void fields(auto& /*words*/) {}
};
struct Proceed : Working {};
struct Withdraw : Working {};
struct Finished {
  ChunkSizes sizes;
  void fields(auto& words) { words(sizes); }
};
struct Failed {
  ErrorKind kind = ErrorKind::device_failed;
  bool wrong_result = false;
  std::string text;
  void fields(auto& words) { words(kind, wrong_result, text); }
};

}  // namespace message

using Message =
    std::variant<message::Assign, message::Ready, message::Compute, message::Deliver, message::Working,
                 message::Proceed, message::Withdraw, message::Finished, message::Failed>;

std::vector<std::byte> encode(const Message& message);
/// Throws for a message that is unsound or of another version. An empty one dismisses a peer, and is not
/// decoded.
Message decode(const Payload& bytes);
/// Throws unless what another process sent is sound, and comes in its turn.
void require_protocol(bool holds);

}  // namespace gpuprimes
