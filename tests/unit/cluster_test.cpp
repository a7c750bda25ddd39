// The protocol between processes, with threads and scripted messages in their place.
#include <deque>
#include <random>

#include <gtest/gtest.h>

#include "gpuprimes/engine.hpp"

#include "questions/remote_task.hpp"
#include "runtime/cluster/protocol.hpp"

namespace gpuprimes {
namespace {

using Bytes = std::vector<std::byte>;

Bytes bytes_of(const Words& words) {
  const std::span<const std::byte> bytes = std::as_bytes(std::span(words));
  return {bytes.begin(), bytes.end()};
}

/// Gives these messages in turn, and then only empty ones.
class Script final : public Cluster {
 public:
  explicit Script(std::deque<Bytes> incoming) : incoming_(std::move(incoming)) {}
  [[nodiscard]] size_t peers() const override { return 1; }
  [[nodiscard]] size_t place_on_node() const override { return 0; }
  [[nodiscard]] size_t processes_on_node() const override { return 1; }
  void send(size_t /*peer*/, Bytes message) override { sent.push_back(decode(std::move(message))); }
  Bytes receive(size_t /*peer*/) override {
    if (incoming_.empty()) return {};
    Bytes message = std::move(incoming_.front());
    incoming_.pop_front();
    return message;
  }

  std::vector<Message> sent;

 private:
  std::deque<Bytes> incoming_;
};

const Scan kTriplets{{10, 1000}, {patterns_of({.tuplets = 3}), 7, 5}};
const Scan kPrimes{{10, 1000}};
const std::vector<RemoteTask> kTasks = {
    Tally{kTriplets, true, 100, 1},
    NumberList{kTriplets},
    TextList{kPrimes},
    GapHistogram{kPrimes},
    GapList{kPrimes, 6},
    gourdon::TermName{gourdon::TermKind::d, 1'000'000, 200, 300},
    PseudoprimeSearch{{kMax32, 2 * kMax32}},
    GapJumps{{1000, 9000}, {}, 20, true, {2047}},
    wheel::Search{
        .constellation = Constellation::of({.forms = {{1, 0}, {2, 1}}}), .starts = {10, 5000}, .shift = 2},
    wheel::RandomSearch{
        .first = Integer(1) << 200, .count = 1'000'000, .key = {1, 2, 3, 4}, .length_bits = 6, .shift = 2},
    gourdon::Points{1000, 500, 3, {{}, {.sums = true}}}};

message::Assign assignment(Words task) {
  return {{{.device = "host", .threads = 1}}, Algorithm::sieve, false, std::move(task)};
}

std::string failure_in(const Message& answer) {
  const message::Failed* failure = std::get_if<message::Failed>(&answer);
  return failure != nullptr ? failure->text : "";
}

TEST(Protocol, ChangesOnlyWithItsVersion) {
  const std::vector<Message> messages = {assignment({}),
                                         message::Ready{{2, 3}, "a"},
                                         message::Compute{{4, 5}},
                                         message::Deliver{{{6, 7}, 8, {}}},
                                         message::Working{},
                                         message::Proceed{},
                                         message::Withdraw{},
                                         message::Finished{{9, 10}},
                                         message::Failed{ErrorKind::io, true, "b"}};
  ASSERT_EQ(messages.size(), std::variant_size_v<Message>);
  ASSERT_EQ(kTasks.size(), std::variant_size_v<Question> + std::variant_size_v<RemoteTask> - 1);
  uint64_t digest = 0;
  for (const Words& words : {to_words(messages), to_words(kTasks)}) {
    for (const uint64_t word : words) digest = digest * 1'000'003 + word;
  }
  EXPECT_EQ(std::pair(kProtocolVersion, digest), std::pair(uint64_t{12}, uint64_t{3869086507358083513U}));
  for (const Message& message : messages) EXPECT_EQ(to_words(decode(encode(message))), to_words(message));
}

struct Forgetful {
  Scan scan;
  std::vector<uint64_t> listed;
  bool forgotten = false;
  void fields(auto& words) { words(scan, listed); }
};

TEST(Protocol, AMemberLeftOutOfItsFieldsIsNoticed) { EXPECT_THROW(to_words(Forgetful{}), WrongResult); }

TEST(Protocol, AnotherReleaseIsRefusedOnBothSides) {
  Bytes newer = encode(message::Ready{{1, 1}, "host"});
  newer[0] = std::byte{kProtocolVersion + 1};
  const Bytes from_release_1 = bytes_of({1, 2, 1000, 1000});
  for (const Bytes& foreign : {newer, from_release_1, Bytes(3)}) {
    Script coordinator({foreign});
    serve(coordinator);
    EXPECT_NE(failure_in(coordinator.sent.at(0)).find("same release"), std::string::npos);

    Script peer({foreign});
    try {
      (void)Engine({.device = "host", .cluster = &peer}).sum({0, 100});
      ADD_FAILURE() << "it answered";
    } catch (const Error& error) {
      EXPECT_EQ(error.kind(), ErrorKind::invalid_argument);
      EXPECT_NE(std::string(error.what()).find("same release"), std::string::npos);
    }
  }
}

TEST(Protocol, APeerRefusesWhatIsOutOfTurnOrOutOfRange) {
  Script script({encode(message::Compute{{10, 20}}), encode(message::Proceed{}),
                 encode(assignment(to_words(kTasks[1]))), encode(message::Compute{{9, 20}}),
                 encode(message::Compute{{20, 10}}), encode(message::Compute{{10, 20}})});
  serve(script);  // Its dismissal comes while it waits for an answer.
  ASSERT_EQ(script.sent.size(), 6U);
  for (const size_t refused : {0U, 1U, 3U, 4U}) EXPECT_NE(failure_in(script.sent[refused]), "") << refused;
  EXPECT_TRUE(std::holds_alternative<message::Ready>(script.sent[2]));
  EXPECT_EQ(failure_in(script.sent[5]), "");
}

// Under the sanitizers this also shows that nothing is read out of bounds.
TEST(Protocol, ADamagedTaskIsRefusedOrSound) {
  for (const RemoteTask& task : kTasks) {
    const Words whole = to_words(task);
    for (size_t place = 0; place < whole.size(); ++place) {
      Script cut({encode(assignment({whole.begin(), whole.begin() + static_cast<std::ptrdiff_t>(place)}))});
      serve(cut);
      EXPECT_NE(failure_in(cut.sent.at(0)).find("makes no sense"), std::string::npos);
      for (const uint64_t value : {uint64_t{0}, uint64_t{1}, whole[place] + 1, kMax32 + 1, kMax64}) {
        Words damaged = whole;
        damaged[place] = value;
        Script script({encode(assignment(damaged)), encode(message::Compute{{500, 600}})});
        serve(script);
        const std::string failure = failure_in(script.sent.at(0)) + failure_in(script.sent.at(1));
        EXPECT_TRUE(failure.empty() || failure.find("makes no sense") != std::string::npos) << failure;
      }
    }
  }
}

TEST(Protocol, NoiseIsAnErrorOrAMessage) {
  std::mt19937_64 random(1);
  const Bytes whole = encode(assignment(to_words(kTasks[0])));
  size_t refused = 0;
  for (int round = 0; round < 3000; ++round) {
    Bytes damaged = whole;
    damaged[random() % damaged.size()] = static_cast<std::byte>(random());
    if (round % 3 == 0) damaged.resize(random() % whole.size());
    try {
      EXPECT_EQ(encode(decode(damaged)), damaged);
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 1000U);
}

}  // namespace
}  // namespace gpuprimes
