// Which of a question's two forms a call picks, and that the two give one answer.
#include <concepts>

#include <gtest/gtest.h>

#include "gpuprimes/gpuprimes.hpp"

namespace gpuprimes::test {
namespace {

class Overloads : public testing::Test {
 protected:
  Engine engine_{{.device = "host"}};
};

template <typename Expected, typename Actual>
void expect_typed(const Actual& actual, const Expected& expected) {
  static_assert(std::same_as<Actual, Expected>);
  EXPECT_EQ(actual, expected);
}

TEST_F(Overloads, BuiltInIntegersGiveWords) {
  const uint64_t last = 100;
  expect_typed<uint64_t>(engine_.count({0, 100}), 25);
  expect_typed<uint64_t>(engine_.count({0, last}, {.tuplets = 2}), 8);
  expect_typed<uint64_t>(engine_.count({.first = 10, .last = last}), 21);
  expect_typed<uint64_t>(engine_.count({}), 0);
  expect_typed<Uint128>(engine_.sum({0, 100}), {1060, 0});
  expect_typed<std::vector<uint64_t>>(engine_.primes({0, 6}), {2, 3, 5});
  expect_typed<std::vector<GapCount>>(engine_.gap_histogram({3, 7}), {{2, 2, 3}});
  expect_typed<std::optional<uint64_t>>(engine_.nth(2, 10), 13);
  expect_typed<std::optional<uint64_t>>(engine_.next(0), 2);
  expect_typed<std::optional<uint64_t>>(engine_.prev(last), 97);
  expect_typed<std::vector<uint64_t>>(engine_.factor(std::vector<uint64_t>{6}).factors, {2, 3});
}

TEST_F(Overloads, ANegativeNumberLiesBelowEveryPrime) {
  expect_typed<std::optional<uint64_t>>(engine_.next(-5), 2);
  expect_typed<std::optional<uint64_t>>(engine_.nth(3, int64_t{-1}), 5);
  expect_typed<std::optional<uint64_t>>(engine_.prev(-1), std::nullopt);
}

TEST_F(Overloads, OneIntegerGivesIntegers) {
  const Integer last = 100;
  expect_typed<Integer>(engine_.count({0, last}), 25);
  expect_typed<Integer>(engine_.count({Integer(10), 100}), 21);
  expect_typed<Integer>(engine_.count({0, Uint128{100, 0}}), 25);
  expect_typed<Integer>(engine_.sum({0, last}), 1060);
  expect_typed<std::vector<Integer>>(engine_.primes(IntegerRange::from(0), {}, 3), {2, 3, 5});
  expect_typed<std::vector<GapCountOf<Integer>>>(engine_.gap_histogram({3, Integer(7)}), {{2, 2, 3}});
  expect_typed<std::optional<Integer>>(engine_.nth(2, last), 103);
  expect_typed<std::optional<Integer>>(engine_.prev(last), 97);
  expect_typed<std::vector<Integer>>(engine_.factor(std::vector<Integer>{6}).factors, {2, 3});
}

// Each body compiles for one kind of number only, so it must not be tried with the other.
TEST_F(Overloads, AGenericLambdaGetsTheRangesKindOfNumber) {
  uint64_t word = 0;
  engine_.list({0, 100}, [&](auto block) { word = block.back(); });
  EXPECT_EQ(word, 97U);
  engine_.gaps({0, 100}, 8, [&](auto gaps) { word = gaps.back().lower; });
  EXPECT_EQ(word, 89U);
  engine_.tabulate({0, 100}, {}, {}, [&](auto rows) { word = rows.back().value.low; });
  EXPECT_EQ(word, 25U);
  engine_.list({0, Integer(50)}, [&](auto block) { word = block.back().to_word(); });
  EXPECT_EQ(word, 47U);
}

TEST_F(Overloads, OnlyWordsEndAt2To64) {
  const Integer first_above = power(Integer(2), 64) + 13;
  EXPECT_EQ(engine_.next(UINT64_MAX), std::nullopt);
  EXPECT_EQ(engine_.next(Integer(UINT64_MAX)), first_above);
  EXPECT_EQ(engine_.nth(2, UINT64_MAX - 60), std::nullopt);
  EXPECT_EQ(engine_.nth(2, Integer(UINT64_MAX - 60)), first_above);

  const Filter germain{.forms = {{1, 0}, {2, 1}}};
  const Range top{UINT64_MAX - 9000, UINT64_MAX};
  EXPECT_EQ(engine_.primes({0, 3}, germain), (std::vector<uint64_t>{2, 5, 3, 7}));
  EXPECT_THROW(std::ignore = engine_.primes(top, germain), Error);
  EXPECT_GT(engine_.count(top, germain), 0U);
  EXPECT_EQ(engine_.primes(IntegerRange(top), germain).size(), 2 * engine_.count(top, germain));
}

}  // namespace
}  // namespace gpuprimes::test
