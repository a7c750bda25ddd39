// Options, the planner's choices, the self-test and tuning profiles.
#include <filesystem>
#include <fstream>

#include "fixtures.hpp"

namespace gpuprimes::test {
namespace {

TEST(Planner, SmallJobsStayOnTheHostWithoutStartingOpenCl) {
  Engine automatic({.device = "auto"});
  EXPECT_EQ(automatic.primes({0, 500'000}).size(), 41538U);
  EXPECT_EQ(automatic.last_run().devices, std::vector<std::string>{"host"});
  EXPECT_EQ(automatic.last_run().seconds.discovery, 0);
  EXPECT_EQ(automatic.primes({kTop - 1000, kTop}), oracle_primes({kTop - 1000, kTop}));
  EXPECT_EQ(automatic.last_run().algorithm, Algorithm::test);
  EXPECT_EQ(automatic.last_run().seconds.discovery, 0);
}

TEST(Planner, ANamedDeviceDoesTheWork) {
  Engine& automatic = engine(Algorithm::automatic);
  // A GPU that was measured while it was busy may get either algorithm.
  const auto took = [&](Algorithm algorithm) {
    return on_gpu() || automatic.last_run().algorithm == algorithm;
  };
  EXPECT_EQ(automatic.primes({0, 500'000}).size(), 41538U);
  EXPECT_TRUE(took(on_host() ? Algorithm::sieve : Algorithm::trial));
  EXPECT_EQ(automatic.last_run().devices.at(0) == "host", on_host());
  EXPECT_EQ(automatic.primes({0, 16'777'216}).size(), 1077871U);
  EXPECT_TRUE(took(Algorithm::sieve));
}

TEST(Options, CancellingEndsALongRun) {
  Options options = options_for(Algorithm::sieve);
  options.on_progress = [](const Progress& progress) { return progress.done == 0; };
  Engine cancelled(options);
  expect_error(ErrorKind::cancelled, "cancelled", [&] { return cancelled.count({0, kTop}); });
  EXPECT_EQ(cancelled.count({0, 100}), 25U);
}

class OpenCl : public testing::Test {
  void SetUp() override {
    if (on_host()) GTEST_SKIP() << "needs an OpenCL device";
  }
};

TEST_F(OpenCl, AnyGroupSizeGivesTheSameAnswer) {
  for (const uint64_t size : {uint64_t{on_gpu() ? 1U : 4U}, uint64_t{256}}) {
    for (const Algorithm algorithm : {Algorithm::sieve, Algorithm::trial}) {
      Options options = options_for(algorithm);
      options.local_size = size;
      options.local_memory = 8192;
      options.groups = 3;
      EXPECT_EQ(Engine(options).count({0, 1'000'000}), 78498U) << size;
    }
  }
}

TEST_F(OpenCl, ImpossibleLaunchesAreRefusedWithTheAllowedValues) {
  for (const uint64_t size : {uint64_t{96}, uint64_t{1} << 40U}) {
    Options options = options_for(Algorithm::sieve);
    options.local_size = size;
    expect_error(ErrorKind::invalid_argument, "a power of two from 1 to", [&] {
      return Engine(options).count({0, 100});
    });
  }
  expect_error(ErrorKind::device_missing, "index 99", [] {
    return Engine({.device = "99"}).count({0, 100});
  });
}

TEST_F(OpenCl, SharesAJobWithTheHost) {
  Engine both({.device = device_under_test() + ", HOST", .algorithm = Algorithm::sieve, .threads = 2});
  EXPECT_EQ(both.count({0, 1'000'000'000}), 50847534U);
  EXPECT_EQ(both.last_run().devices.size(), 2U);
  EXPECT_TRUE(both.primes({0, 100'000'000}) == oracle_primes({0, 100'000'000}));
}

TEST_F(OpenCl, PassesItsSelfTest) {
  const std::vector<SelfTestResult> results = selftest(options_for(Algorithm::automatic));
  EXPECT_GT(results.size(), 20U);
  for (const SelfTestResult& result : results) EXPECT_EQ(result.failure, "") << result.check;
}

}  // namespace
}  // namespace gpuprimes::test
