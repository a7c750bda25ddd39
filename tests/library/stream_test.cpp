#include "gpuprimes/stream.hpp"

#include <algorithm>
#include <utility>

#include <gtest/gtest.h>

#include "gpuprimes/error.hpp"

#include "../device/fixtures.hpp"

namespace gpuprimes::test {
namespace {

static_assert(std::input_iterator<PrimeStream::Iterator>);

std::vector<uint64_t> read_all(PrimeStream&& stream) {
  std::vector<uint64_t> primes;
  for (const uint64_t prime : stream) primes.push_back(prime);
  return primes;
}

TEST(Stream, CrossesBlocksOnTheHostAndOnADevice) {
  for (const std::string& device : {std::string("host"), device_under_test()}) {
    EXPECT_EQ(read_all(PrimeStream({0, 20'000'000}, {.device = device})), oracle_primes({0, 20'000'000}));
  }
}

TEST(Stream, GoesOnWithAnEngineHighUp) {
  for (const auto& [threads, bits] : {std::pair(2U, 44), std::pair(1U, 52)}) {
    const Range range{uint64_t{1} << bits, (uint64_t{1} << bits) + 90'000'000};
    EXPECT_EQ(read_all(PrimeStream(range, {.device = "host", .threads = threads})), oracle_primes(range));
  }
}

TEST(Stream, EndsAnywhereAroundTheFirstBlock) {
  // Prime number 256 is 1619.
  for (uint64_t last = 1600; last < 1640; ++last) {
    EXPECT_EQ(read_all(PrimeStream({0, last}, {.device = "host"})), oracle_primes({0, last})) << last;
  }
  EXPECT_TRUE(read_all(PrimeStream({24, 28}, {.device = "host"})).empty());
}

TEST(Stream, EndsAtTheLastPrimeWithoutWrapping) {
  EXPECT_EQ(read_all(PrimeStream(UINT64_MAX - 90, {.device = "host"})),
            (std::vector<uint64_t>{UINT64_MAX - 82, UINT64_MAX - 58}));
}

TEST(Stream, GoesOnAfterABreakAndAMove) {
  PrimeStream stream({0, 30}, {.device = "host"});
  for (const uint64_t prime : stream) {
    if (prime == 19) break;
  }
  EXPECT_EQ(read_all(PrimeStream(std::move(stream))), (std::vector<uint64_t>{19, 23, 29}));
}

TEST(Stream, ReportsProgressAndResumesAfterCancelling) {
  constexpr uint64_t kLast = 999'999;
  std::vector<double> done;
  const auto cancel_once = [&](const Progress& progress) {
    EXPECT_EQ(progress.total, kLast + 1);
    done.push_back(progress.done);
    return done.size() != 3;
  };
  PrimeStream stream({0, kLast}, {.device = "host", .on_progress = cancel_once});
  std::vector<uint64_t> primes;
  try {
    for (const uint64_t prime : stream) primes.push_back(prime);
    FAIL() << "the stream was not cancelled";
  } catch (const Error& error) {
    EXPECT_EQ(error.kind(), ErrorKind::cancelled);
  }
  for (const uint64_t prime : stream) primes.push_back(prime);
  EXPECT_EQ(primes, oracle_primes({0, kLast}));
  EXPECT_TRUE(std::is_sorted(done.begin(), done.end()));
  EXPECT_GT(done.back(), 0);
}

TEST(Stream, DeliversWhatItFoundBeforeAFailure) {
  // Each attempt fails at a later report from within a block, until one has primes to deliver by then.
  double block_start = -1;
  int reports = 0;
  int patience = 1;
  const auto fail = [&](const Progress& progress) {
    reports = std::exchange(block_start, progress.done) == progress.done ? reports + 1 : 0;
    if (reports > patience) throw Error(ErrorKind::io, "it failed");
    return true;
  };
  PrimeStream stream(0, {.device = "host", .algorithm = Algorithm::trial, .threads = 1, .on_progress = fail});
  std::vector<uint64_t> primes;
  bool has_some_of_the_failed_block = false;
  for (; patience < 20 && !has_some_of_the_failed_block; ++patience) {
    reports = -1;
    EXPECT_THROW(for (const uint64_t prime : stream) primes.push_back(prime), Error);
    has_some_of_the_failed_block = !primes.empty() && static_cast<double>(primes.back()) >= block_start;
  }
  ASSERT_TRUE(has_some_of_the_failed_block);
  EXPECT_EQ(primes, oracle_primes({0, primes.back()}));
}

TEST(Stream, RefusesAReversedRange) { EXPECT_THROW(read_all(PrimeStream({100, 10}, {})), Error); }

}  // namespace
}  // namespace gpuprimes::test
