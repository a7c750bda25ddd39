#include <array>
#include <memory>
#include <stdexcept>

#include <gtest/gtest.h>

#include "gpuprimes/devices.hpp"
#include "gpuprimes/gpuprimes.h"

#include "../device/fixtures.hpp"

namespace gpuprimes::test {
namespace {

constexpr uint64_t kLastPrime = 18'446'744'073'709'551'557U;

class CApi : public testing::Test {
 protected:
  void SetUp() override { ASSERT_EQ(gpuprimes_set_device(engine_, "host"), GPUPRIMES_OK); }
  void TearDown() override { gpuprimes_destroy(engine_); }

  void expect_failure(gpuprimes_status status, gpuprimes_status expected, const std::string& cause) {
    EXPECT_EQ(status, expected);
    const std::string message = gpuprimes_message(engine_);
    EXPECT_NE(message.find(cause), std::string::npos) << message;
  }

  gpuprimes_engine* engine_ = gpuprimes_create();
  uint64_t number_ = 0;
  size_t size_ = 0;
};

TEST_F(CApi, DescribesTheDevices) {
  std::vector<std::string> expected;
  for (const PlatformInfo& platform : system_info().platforms) {
    for (const DeviceInfo& device : platform.devices) expected.push_back(platform.name + device.name);
  }
  ASSERT_EQ(gpuprimes_devices(engine_, nullptr, 0, &size_), GPUPRIMES_OK);
  std::vector<gpuprimes_device> devices(size_);
  ASSERT_EQ(gpuprimes_devices(engine_, devices.data(), devices.size(), &size_), GPUPRIMES_OK);
  ASSERT_EQ(size_, expected.size());
  ASSERT_GT(size_, 0U);
  for (size_t i = 0; i < size_; ++i)
    EXPECT_EQ(std::string(devices[i].platform) + devices[i].name, expected[i]);
  EXPECT_STREQ(gpuprimes_version(), version());
}

TEST_F(CApi, CountsOnADeviceWithOptions) {
  ASSERT_EQ(gpuprimes_set_device(engine_, device_under_test().c_str()), GPUPRIMES_OK);
  ASSERT_EQ(gpuprimes_set_algorithm(engine_, "sieve"), GPUPRIMES_OK);
  ASSERT_EQ(gpuprimes_set_verify(engine_, 1), GPUPRIMES_OK);
  ASSERT_EQ(gpuprimes_count(engine_, 0, 10'000'000, &number_), GPUPRIMES_OK) << gpuprimes_message(engine_);
  EXPECT_EQ(number_, 664'579U);
}

TEST_F(CApi, FindsTheNthPrimeOrNone) {
  ASSERT_EQ(gpuprimes_nth(engine_, 1, kLastPrime - 1, &number_), GPUPRIMES_OK);
  EXPECT_EQ(number_, kLastPrime);
  expect_failure(gpuprimes_nth(engine_, 1, kLastPrime, &number_), GPUPRIMES_NOT_FOUND, "2^64");
}

TEST_F(CApi, ListsThroughACallback) {
  const gpuprimes_receiver collect = [](const uint64_t* primes, size_t count, void* context) {
    std::vector<uint64_t>& all = *static_cast<std::vector<uint64_t>*>(context);
    all.insert(all.end(), primes, primes + count);
    return 1;
  };
  std::vector<uint64_t> primes;
  ASSERT_EQ(gpuprimes_list(engine_, 1000, 30'000'000, collect, &primes), GPUPRIMES_OK);
  EXPECT_EQ(primes, oracle_primes({1000, 30'000'000}));
}

TEST_F(CApi, FillsAnArrayNoFurtherThanItsCapacity) {
  std::array<uint64_t, 5> primes{};
  ASSERT_EQ(gpuprimes_primes(engine_, 10, UINT64_MAX, primes.data(), 4, &size_), GPUPRIMES_OK);
  EXPECT_EQ(size_, 4U);
  EXPECT_EQ(primes, (std::array<uint64_t, 5>{11, 13, 17, 19, 0}));
  ASSERT_EQ(gpuprimes_primes(engine_, 0, 4, primes.data(), 4, &size_), GPUPRIMES_OK);
  EXPECT_EQ(size_, 2U);
  ASSERT_EQ(gpuprimes_primes(engine_, 0, 100, nullptr, 0, &size_), GPUPRIMES_OK);
  EXPECT_EQ(size_, 0U);
}

TEST_F(CApi, TestsAndFactors) {
  const std::array<uint64_t, 4> numbers = {1, 12, 10'425'511, kLastPrime};
  std::array<uint8_t, 4> flags{};
  ASSERT_EQ(gpuprimes_is_prime(engine_, numbers.data(), 4, flags.data()), GPUPRIMES_OK);
  EXPECT_EQ(flags, (std::array<uint8_t, 4>{0, 0, 0, 1}));

  std::array<uint64_t, 6> factors{};
  std::array<size_t, 5> starts{};
  expect_failure(gpuprimes_factor(engine_, numbers.data(), 4, factors.data(), 5, starts.data()),
                 GPUPRIMES_INVALID_ARGUMENT, "at least 6");
  EXPECT_EQ(starts, (std::array<size_t, 5>{0, 0, 3, 5, 6}));
  EXPECT_EQ(factors.back(), 0U);
  ASSERT_EQ(gpuprimes_factor(engine_, numbers.data(), 4, factors.data(), 6, starts.data()), GPUPRIMES_OK);
  EXPECT_EQ(factors, (std::array<uint64_t, 6>{2, 2, 3, 2441, 4271, kLastPrime}));
  EXPECT_STREQ(gpuprimes_message(engine_), "");
}

TEST_F(CApi, RefusesBadArguments) {
  EXPECT_EQ(gpuprimes_count(nullptr, 0, 10, &number_), GPUPRIMES_INVALID_ARGUMENT);
  expect_failure(gpuprimes_count(engine_, 0, 10, nullptr), GPUPRIMES_INVALID_ARGUMENT, "NULL");
  expect_failure(gpuprimes_list(engine_, 0, 10, nullptr, nullptr), GPUPRIMES_INVALID_ARGUMENT, "NULL");
  expect_failure(gpuprimes_is_prime(engine_, nullptr, 1, nullptr), GPUPRIMES_INVALID_ARGUMENT, "NULL");
  expect_failure(gpuprimes_count(engine_, 100, 10, &number_), GPUPRIMES_INVALID_ARGUMENT, "100");
  expect_failure(gpuprimes_set_algorithm(engine_, "seive"), GPUPRIMES_INVALID_ARGUMENT, "seive");

  ASSERT_EQ(gpuprimes_set_device(engine_, "no such card"), GPUPRIMES_OK);
  expect_failure(gpuprimes_count(engine_, 0, 100, &number_), GPUPRIMES_DEVICE_MISSING, "no such card");
  ASSERT_EQ(gpuprimes_set_threads(engine_, UINT64_MAX), GPUPRIMES_OK);
  expect_failure(gpuprimes_count(engine_, 0, 100, &number_), GPUPRIMES_INVALID_ARGUMENT, "threads");
}

TEST_F(CApi, CallbacksCancel) {
  const gpuprimes_receiver refuse = [](const uint64_t*, size_t, void*) { return 0; };
  EXPECT_EQ(gpuprimes_list(engine_, 0, UINT64_MAX, refuse, nullptr), GPUPRIMES_CANCELLED);

  const gpuprimes_progress give_up = [](double, double, void*) { return 0; };
  ASSERT_EQ(gpuprimes_set_progress(engine_, give_up, nullptr), GPUPRIMES_OK);
  ASSERT_EQ(gpuprimes_set_algorithm(engine_, "sieve"), GPUPRIMES_OK);
  EXPECT_EQ(gpuprimes_count(engine_, 0, 1'000'000'000'000'000, &number_), GPUPRIMES_CANCELLED);
}

TEST_F(CApi, NoExceptionCrossesIt) {
  const gpuprimes_receiver thrower = [](const uint64_t*, size_t, void*) -> int {
    throw std::logic_error("from a callback");
  };
  expect_failure(gpuprimes_list(engine_, 0, 100, thrower, nullptr), GPUPRIMES_FAILED, "from a callback");
  EXPECT_EQ(gpuprimes_count(engine_, 0, 100, &number_), GPUPRIMES_OK);
}

TEST_F(CApi, ACallbackCannotUseItsOwnEngine) {
  const gpuprimes_receiver meddler = [](const uint64_t*, size_t, void* engine) {
    return gpuprimes_set_threads(static_cast<gpuprimes_engine*>(engine), 1) == GPUPRIMES_INVALID_ARGUMENT ? 1
                                                                                                          : 0;
  };
  EXPECT_EQ(gpuprimes_list(engine_, 0, 100, meddler, engine_), GPUPRIMES_OK);
}

}  // namespace
}  // namespace gpuprimes::test
