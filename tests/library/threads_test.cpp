// The rules for threads that docs/library.md states.
#include <future>
#include <numeric>
#include <random>
#include <thread>

#include <gtest/gtest.h>

#include "gpuprimes/gpuprimes.hpp"

#include "../device/fixtures.hpp"

namespace gpuprimes::test {
namespace {

void ask_random_questions(const std::string& device, uint64_t seed) {
  std::mt19937_64 random(seed);
  EXPECT_FALSE(system_info().platforms.empty());
  Engine engine({.device = device, .algorithm = Algorithm::sieve});
  for (int round = 0; round < 4; ++round) {
    const uint64_t first = random() % 10'000'000'000;
    const Range range{first, first + random() % 3'000'000};
    const std::vector<uint64_t> expected = oracle_primes(range);
    EXPECT_EQ(engine.count(range), expected.size());
    EXPECT_EQ(engine.primes(range), expected);
  }
}

TEST(Threads, SeparateEnginesWorkAtOnce) {
  std::vector<std::future<void>> askers;
  for (uint64_t seed = 0; seed < 6; ++seed) {
    const std::string device = seed % 2 == 0 ? device_under_test() : "host";
    askers.push_back(std::async(std::launch::async, ask_random_questions, device, seed));
  }
  for (std::future<void>& asker : askers) asker.get();
}

TEST(Threads, AnEngineMayPassBetweenThreads) {
  Engine engine({.device = device_under_test()});
  const auto count = [&] { return engine.count({0, 500'000}); };
  EXPECT_EQ(std::async(std::launch::async, count).get(), 41'538U);
  EXPECT_EQ(count(), 41'538U);
}

TEST(Threads, NumbersToTestMayBeFetchedPieceByPiece) {
  constexpr uint64_t kFirst = 4'294'000'000;
  constexpr uint64_t kCount = 1'200'000;
  std::vector<uint8_t> expected(kCount);
  for (const uint64_t prime : oracle_primes({kFirst, kFirst + kCount - 1})) expected[prime - kFirst] = 1;
  const auto count_up = [](uint64_t first, std::span<uint64_t> numbers) {
    std::iota(numbers.begin(), numbers.end(), kFirst + first);
  };
  const auto fail_at_the_end = [](uint64_t first, std::span<uint64_t> numbers) {
    if (first + numbers.size() == kCount) throw std::range_error("no more");
    std::ranges::fill(numbers, 4);
  };
  for (const bool verify : {false, true}) {
    Engine engine({.device = device_under_test(), .verify = verify});
    std::vector<uint8_t> verdicts;
    EXPECT_THROW(engine.is_prime(kCount, fail_at_the_end, verdicts), std::range_error);
    engine.is_prime(kCount, count_up, verdicts);
    EXPECT_TRUE(verdicts == expected);
    engine.is_prime(0, fail_at_the_end, verdicts);
    EXPECT_TRUE(verdicts.empty());
  }
}

TEST(Threads, CallbacksRunOnTheAskingThreadAndMayUseAnotherEngine) {
  const std::thread::id asker = std::this_thread::get_id();
  const auto cancel = [&](const Progress& /*progress*/) {
    EXPECT_EQ(std::this_thread::get_id(), asker);
    return false;
  };
  Engine engine({.device = "host", .threads = 4, .on_progress = cancel});
  Engine other({.device = "host"});
  size_t blocks = 0;
  const auto receive = [&](std::span<const uint64_t> block) {
    EXPECT_EQ(std::this_thread::get_id(), asker);
    EXPECT_EQ(other.is_prime(block.last(1)), std::vector<uint8_t>{1});
    ++blocks;
  };
  while (blocks == 0) EXPECT_THROW(engine.list({0, 1'000'000'000'000}, receive), Error);
}

}  // namespace
}  // namespace gpuprimes::test
