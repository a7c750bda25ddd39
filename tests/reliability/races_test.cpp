// Each way in which the host's threads share work, at sizes that suit ThreadSanitizer.
#include <numeric>
#include <thread>

#include <gtest/gtest.h>

#include "gpuprimes/gpuprimes.hpp"

#include "big_factors/attempt_crew.hpp"

namespace gpuprimes {
namespace {

template <typename Ask>
void expect_as_on_one_thread(Algorithm algorithm, const Ask& ask, bool verify = false) {
  Engine alone({.device = "host", .algorithm = algorithm, .threads = 1});
  Engine shared({.device = "host", .algorithm = algorithm, .threads = 4, .verify = verify});
  EXPECT_TRUE(ask(shared) == ask(alone));
}

TEST(Races, LanesOfAList) {
  expect_as_on_one_thread(
      Algorithm::sieve,
      [](Engine& engine) {
        return engine.primes({0, 12'000'000});
      },
      true);
}

TEST(Races, ThreadsOfOneWindow) {
  constexpr Range kRange{20'000'000'000'000, 20'000'001'000'000};
  expect_as_on_one_thread(Algorithm::sieve, [&](Engine& engine) { return engine.primes(kRange); });
}

TEST(Races, GourdonsTerms) {
  expect_as_on_one_thread(Algorithm::gourdon, [](Engine& engine) {
    return engine.count({0, 30'000'000'000});
  });
  expect_as_on_one_thread(Algorithm::gourdon, [](Engine& engine) {
    return engine.sum({0, 1'000'000'000}, {.residue_class = {{4, 1}}});
  });
}

TEST(Races, TheWheelSearch) {
  expect_as_on_one_thread(Algorithm::wheel, [](Engine& engine) {
    return engine.primes({0, 3'000'000'000}, {.tuplets = 7});
  });
}

TEST(Races, GivenNumbers) {
  std::vector<uint64_t> numbers(40'000);
  std::iota(numbers.begin(), numbers.end(), 4'000'000'000);
  expect_as_on_one_thread(Algorithm::automatic, [&](Engine& engine) { return engine.is_prime(numbers); });
  expect_as_on_one_thread(Algorithm::automatic,
                          [&](Engine& engine) { return engine.factor(numbers).factors; });
}

TEST(Races, SeparateQuestions) {
  std::vector<Integer> numbers;
  for (uint64_t number = 0; number < 40; ++number) numbers.emplace_back(number << 40U);
  expect_as_on_one_thread(Algorithm::automatic,
                          [&](Engine& engine) { return engine.next_each(numbers, {.tuplets = 4}); });
}

TEST(Races, ACrewBesideItsCaller) {
  const Integer small = 1'000'003;
  const Integer large = (Integer(1) << 127) - 1;
  const Integer number = small * large;
  std::vector<Attempt> attempts(40, {&number, 1000});
  AttemptCrew crew(3, BigFactoring::Reach::quick, kMax64);
  for (size_t over = 0; over < attempts.size(); crew.recall()) {
    std::vector<Attempt*> waiting;
    over = 0;
    for (Attempt& attempt : attempts) {
      if (attempt.is_away) continue;
      if (attempt.is_over()) ++over;
      if (!attempt.is_over()) waiting.push_back(&attempt);
    }
    crew.lend(waiting);
    std::this_thread::sleep_for(std::chrono::microseconds(300));
  }
  for (Attempt& attempt : attempts) EXPECT_EQ(attempt.begun().report().primes, (std::vector{small, large}));
}

}  // namespace
}  // namespace gpuprimes
