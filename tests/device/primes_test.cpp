// Listing and counting, by every algorithm.
#include <fstream>

#include "fixtures.hpp"

namespace gpuprimes::test {
namespace {

void expect_right_primes(Engine& engine, Range range) {
  const Numbers expected = oracle_primes(range);
  ASSERT_EQ(engine.primes(range), expected) << range;
  ASSERT_EQ(engine.count(range), expected.size()) << range;
}

class EachAlgorithm : public testing::TestWithParam<Algorithm> {};
INSTANTIATE_TEST_SUITE_P(Primes, EachAlgorithm,
                         testing::Values(Algorithm::trial, Algorithm::sieve, Algorithm::test),
                         [](const testing::TestParamInfo<Algorithm>& algorithm) {
                           return std::string(to_string(algorithm.param));
                         });

TEST_P(EachAlgorithm, KnownCounts) {
  const std::vector<std::pair<Range, uint64_t>> known = {{{0, 0}, 0},
                                                         {{0, 1}, 0},
                                                         {{0, 2}, 1},
                                                         {{2, 2}, 1},
                                                         {{24, 28}, 0},
                                                         {{0, 125}, 30},
                                                         {{0, 65536}, 6542},
                                                         {{0, 499978}, 41537},
                                                         {{0, 499979}, 41538},
                                                         {{0, 500000}, 41538},
                                                         {{0, 1000000}, 78498},
                                                         {{2146483648, 2148483648}, 93215},
                                                         {{4293967296, 4295967296}, 89910}};
  for (const auto& [range, count] : known) EXPECT_EQ(engine(GetParam()).count(range), count) << range;
  EXPECT_EQ(engine(GetParam()).last_run().algorithm, GetParam());
}

TEST_P(EachAlgorithm, EveryRangeWithin300) {
  // Setting up a question takes a device a millisecond or more, so it gets a sample.
  const bool all = on_host() || std::getenv("GPUPRIMES_FULL_SIZE") != nullptr;
  const uint64_t stride = on_gpu() ? 97 : all ? 1 : 7;
  const Numbers primes = oracle_primes({0, 300});
  uint64_t index = 0;
  for (uint64_t first = 0; first <= 300; ++first) {
    for (uint64_t last = first; last <= 300; ++last) {
      if (index++ % stride != 0) continue;
      const Numbers expected(std::lower_bound(primes.begin(), primes.end(), first),
                             std::upper_bound(primes.begin(), primes.end(), last));
      ASSERT_EQ(engine(GetParam()).primes({first, last}), expected) << first << ".." << last;
    }
  }
}

TEST_P(EachAlgorithm, RandomRangesAtEveryMagnitude) {
  std::mt19937_64 random(1);
  const bool trial = GetParam() == Algorithm::trial;
  for (unsigned bits = 1; bits <= (trial ? 44U : 64U); ++bits) {
    // Each of the highest costs a CPU's sieve seconds; TheVeryTop covers it there.
    if (GetParam() == Algorithm::sieve && !on_gpu() && bits > 58) break;
    const uint64_t widest = trial ? 3000 : bits > 52 || GetParam() == Algorithm::test ? 100'000 : 3'000'000;
    expect_right_primes(engine(GetParam()), random_range(random, bits, widest));
    if (bits <= 50) expect_right_primes(engine(GetParam(), true), random_range(random, bits, widest));
  }
}

TEST_P(EachAlgorithm, TheVeryTop) {
  const Range range{kTop - (GetParam() == Algorithm::trial ? 60 : 1'000'000), kTop};
  const Numbers primes = engine(GetParam()).primes(range);
  EXPECT_EQ(primes, oracle_primes(range));
  EXPECT_EQ(primes.size(), GetParam() == Algorithm::trial ? 1U : 22475U);
  EXPECT_EQ(primes.back(), 18446744073709551557U);
}

TEST_P(EachAlgorithm, SquaresOfPrimesAreNotPrime) {
  for (const uint64_t prime : {37U, 1009U, 32003U, 65521U, 65537U, 131101U, 1000003U, 16777259U}) {
    const uint64_t square = prime * prime;
    expect_right_primes(engine(GetParam(), true), {square - 40, square});
    expect_right_primes(engine(GetParam()), {square, square + 40});
  }
}

TEST(Primes, TrialDivisionHasAnExactRoot) {
  for (const uint64_t prime : oracle_primes({0, 10'000})) {
    const Range around_square{prime * prime - 2, prime * prime + 2};
    ASSERT_EQ(engine(Algorithm::trial).primes(around_square), oracle_primes(around_square)) << prime;
  }
  EXPECT_EQ(engine(Algorithm::trial).count({0, 100'000'000}), 5761455U);
}

TEST(Primes, SquareOfTheLargestSievingPrime) {
  const uint64_t square = uint64_t{4294967291} * 4294967291;
  EXPECT_EQ(engine().primes({square - 200, square}), oracle_primes({square - 200, square}));
}

TEST(Primes, EndsAtRowSegmentAndWindowEdges) {
  // A row, a tile, a cramped segment, the host's window, trial division's and a cramped device's.
  for (const uint64_t edge : {30720U, 491520U, 13 * 30720U, 7864320U, 2097152U, 4094 * 30720U}) {
    for (uint64_t last = edge - 1; last <= edge + 1; ++last) {
      EXPECT_EQ(engine(Algorithm::sieve, true).count({0, last}), primesieve::count_primes(0, last)) << last;
      expect_right_primes(engine(Algorithm::sieve, true), {last, last + 100'000});
    }
  }
}

TEST(Primes, WideRangesUseLargerWheels) {
  EXPECT_EQ(engine().count({0, 10'000'000'000}), 455052511U);
  const Range range{999'999'937, 2'300'000'011};
  EXPECT_EQ(engine(Algorithm::sieve, true).count(range), primesieve::count_primes(range.first, range.last));
}

TEST(Primes, LargeWheelsTakeSievingPrimesFarLongerThanASegment) {
  std::vector<std::pair<Engine*, Range>> cases = {
      {&engine(Algorithm::sieve, true), {30'000'000'007, 30'900'000'000}}};
  if (on_gpu()) cases.push_back({&engine(), {2'000'000'000'000'000, 2'000'200'000'000'000}});
  for (const auto& [each, range] : cases)
    EXPECT_EQ(each->count(range), primesieve::count_primes(range.first, range.last));
}

TEST(Primes, AListStartsWithAFewPrimesAtAnyHeight) {
  struct Enough {};
  for (const uint64_t first : {uint64_t{1} << 50U, uint64_t{1} << 63U}) {
    Numbers listed;
    size_t first_block = 0;
    const auto keep = [&](std::span<const uint64_t> block) {
      if (listed.empty()) first_block = block.size();
      listed.insert(listed.end(), block.begin(), block.end());
      if (listed.size() > 5000) throw Enough{};
    };
    // A GPU that is open needs no opening.
    EXPECT_THROW(Engine({.device = on_gpu() ? "auto" : device_under_test()}).list({first, kTop}, keep),
                 Enough);
    EXPECT_LT(first_block, 100U);
    listed.resize(5000);
    EXPECT_EQ(listed, oracle_primes({first, listed.back()}));
  }
}

TEST(Primes, LargePrimesInSlicesWithinTheMemoryCap) {
  const Range range{(uint64_t{1} << 57U) - 100'000, (uint64_t{1} << 57U) + 100'000};
  Engine& cramped = engine(Algorithm::sieve, true);
  EXPECT_EQ(cramped.primes(range), oracle_primes(range));
  EXPECT_LE(cramped.last_run().device_memory_bytes, 16U << 20U);
}

TEST(Primes, LongListsCrossPartsAndPowersOfTen) {
  for (const Range range : {Range{0, 30'000'000}, Range{999'990'000'000, 1'000'020'000'000}}) {
    const Numbers expected = oracle_primes(range);
    EXPECT_TRUE(text_of(engine(), range) == lines_of(expected)) << range;
    EXPECT_TRUE(engine(Algorithm::sieve, true).primes(range) == expected) << range;
  }
  for (uint64_t power = 10, digits = 1; digits <= 19; ++digits, power *= 10) {
    const Range range{power - std::min<uint64_t>(power, 1000), power + 1000};
    EXPECT_EQ(text_of(engine(Algorithm::test), range), lines_of(oracle_primes(range)));
  }
}

TEST(Primes, LimitEndsAnEndlessList) {
  const Numbers first = oracle_primes({1000, 3'000'000});
  for (const std::ptrdiff_t limit : {0, 1, 7, 65536, 200'000}) {
    const Numbers expected(first.begin(), first.begin() + limit);
    EXPECT_EQ(engine().primes({1000, kTop}, {}, expected.size()), expected);
    EXPECT_TRUE(text_of(engine(), {1000, kTop}, {}, expected.size()) == lines_of(expected));
  }
}

TEST(Primes, Neighbours) {
  Engine& automatic = engine(Algorithm::automatic);
  EXPECT_EQ(automatic.next(0), 2U);
  EXPECT_EQ(automatic.next(2), 3U);
  EXPECT_EQ(automatic.prev(3), 2U);
  EXPECT_EQ(automatic.next(18361375334787046697U), 18361375334787046697U + 1550);
  EXPECT_EQ(automatic.prev(18361375334787046697U + 1550), 18361375334787046697U);
  EXPECT_EQ(automatic.prev(kTop), 18446744073709551557U);
  for (const uint64_t x : {0U, 1U, 2U}) EXPECT_FALSE(automatic.prev(x));
  for (const uint64_t x : {18446744073709551557U, kTop}) EXPECT_FALSE(automatic.next(x));
}

TEST(Primes, FullSizeOnAGpu) {
  if (!on_gpu()) GTEST_SKIP() << "too slow for a CPU";
  EXPECT_EQ(engine().count({0, 1'000'000'000'000}), 37607912018U);
  EXPECT_EQ(engine().count({0, 1'000'000'000'000}, {.tuplets = 2}), 1870585220U);
  EXPECT_EQ(to_string(engine().sum({0, 100'000'000'000})), "201467077743744681014");
  EXPECT_EQ(engine().count({1'000'000'000'000'000'000, 1'000'000'001'000'000'000}), 24127085U);
  const Range top{kTop - 1'000'000'000, kTop};
  EXPECT_EQ(engine().count(top), 22537866U);
  EXPECT_EQ(engine(Algorithm::test).count(top), 22537866U);
  for (const auto& [size, count] : std::map<unsigned, uint64_t>{{2, 670362}, {3, 65063}, {4, 1045}, {6, 3}}) {
    EXPECT_EQ(engine().count(top, {.tuplets = size}), count);
  }
  for (int repeat = 0; repeat < 20; ++repeat) {
    EXPECT_EQ(engine().count({uint64_t{1} << 60U, (uint64_t{1} << 60U) + (1U << 30U)}), 25818737U);
  }
}

// GPUPRIMES_SOAK=20000 gives the full size. Several copies with different GPUPRIMES_SEED load one GPU.
TEST(Primes, Soak) {
  const char* ranges = std::getenv("GPUPRIMES_SOAK");
  const char* seed = std::getenv("GPUPRIMES_SEED");
  std::mt19937_64 random(seed != nullptr ? std::stoull(seed) : 2);
  for (uint64_t i = 0; i < (ranges != nullptr ? std::stoull(ranges) : 50); ++i) {
    const unsigned bits = 1 + static_cast<unsigned>(random() % (on_gpu() ? 64 : 52));
    const Range range = random_range(random, bits, bits > 52 ? 100'000 : 10'000'000);
    ASSERT_TRUE(engine().primes(range) == oracle_primes(range)) << range;
  }
}

}  // namespace
}  // namespace gpuprimes::test
