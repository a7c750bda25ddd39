#include "runtime/cluster/protocol.hpp"

#include <cstring>

namespace gpuprimes {
namespace {

constexpr size_t kHeaderWords = 2;  // the kind, and how many words follow
constexpr std::ptrdiff_t kOptionWords = 7;

}  // namespace

Payload text_payload(const std::string& text) {
  return Payload::of(std::vector<char>(text.begin(), text.end()));
}

void send_message(Cluster& cluster, size_t peer, const Message& message) {
  std::vector<uint64_t> words = {static_cast<uint64_t>(message.kind), message.words.size()};
  words.insert(words.end(), message.words.begin(), message.words.end());
  const std::span<const std::byte> head = std::as_bytes(std::span(words));
  std::vector<std::byte> bytes(head.size() + message.rest.bytes.size());
  std::copy(message.rest.bytes.begin(), message.rest.bytes.end(),
            std::copy(head.begin(), head.end(), bytes.begin()));
  cluster.send(peer, std::move(bytes));
}

std::optional<Message> receive_message(Cluster& cluster, size_t peer) {
  Payload all = Payload::of(cluster.receive(peer));
  if (all.bytes.empty()) return std::nullopt;
  const std::span<const uint64_t> words = all.as<uint64_t>();
  if (words.size() < kHeaderWords || words[1] > words.size() - kHeaderWords) {
    throw Error(ErrorKind::device_failed,
                "a message from another process was cut short; run the same release on all");
  }
  const std::span<const uint64_t> body = words.subspan(kHeaderWords, words[1]);
  all.bytes = all.bytes.subspan((kHeaderWords + body.size()) * sizeof(uint64_t));
  return Message{static_cast<MessageKind>(words[0]), {body.begin(), body.end()}, all};
}

Message Assignment::encode() const {
  std::vector<uint64_t> words = {static_cast<uint64_t>(options.algorithm),
                                 options.threads,
                                 options.local_size,
                                 options.groups,
                                 options.local_memory,
                                 options.max_memory,
                                 options.verify ? 1U : 0U};
  words.insert(words.end(), task.begin(), task.end());
  return {MessageKind::task, words, text_payload(options.device)};
}

Assignment Assignment::decode(const Message& message) {
  const std::vector<uint64_t>& words = message.words;
  return {{message.text(), static_cast<Algorithm>(words.at(0)), words.at(1), words.at(2), words.at(3),
           words.at(4), words.at(5), words.at(6) != 0},
          {words.begin() + kOptionWords, words.end()}};
}

Message failure_message() {
  const auto describe = [](ErrorKind kind, bool wrong_result, const char* text) {
    return Message{
        MessageKind::failed, {static_cast<uint64_t>(kind), wrong_result ? 1U : 0U}, text_payload(text)};
  };
  try {
    throw;
  } catch (const WrongResult& error) {
    return describe(error.kind(), true, error.what());
  } catch (const Error& error) {
    return describe(error.kind(), false, error.what());
  } catch (const std::exception& error) {
    return describe(ErrorKind::device_failed, false, error.what());
  }
}

void throw_failure(const Message& message, const std::string& where) {
  const std::string text = where + ": " + message.text();
  if (message.words.at(1) != 0) throw WrongResult(text);
  throw Error(static_cast<ErrorKind>(message.words.at(0)), text);
}

}  // namespace gpuprimes
