#include <array>
#include <cstdlib>
#include <memory>
#include <stdexcept>
#include <utility>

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

std::string digits_of(gpuprimes_u128 number) {
  std::array<char, GPUPRIMES_DECIMAL_SIZE> text{};
  return gpuprimes_u128_decimal(number, text.data());
}

// PARI/GP's primes: 2^64 plus -59, 13, 37, 51, 81 and 93; 2^128 less 357, 275, 237, 233, 173 and 159.
constexpr gpuprimes_u128 below_top(uint64_t distance) { return {0 - distance, UINT64_MAX}; }

TEST_F(CApi, CountsAndSumsWideRanges) {
  gpuprimes_u128 count{};
  ASSERT_EQ(gpuprimes_wide_count(engine_, {kLastPrime, 0}, {93, 1}, &count), GPUPRIMES_OK);
  EXPECT_EQ(digits_of(count), "6");
  EXPECT_EQ(gpuprimes_is_probable(engine_), 0);
  gpuprimes_u192 sum{};
  ASSERT_EQ(gpuprimes_wide_sum(engine_, below_top(400), below_top(1), &sum), GPUPRIMES_OK);
  EXPECT_EQ(gpuprimes_is_probable(engine_), 1);
  std::array<char, GPUPRIMES_DECIMAL_SIZE> text{};
  EXPECT_STREQ(gpuprimes_u192_decimal(sum, text.data()), "2041694201525630780780247644590609267302");
  EXPECT_STREQ(gpuprimes_u192_decimal({UINT64_MAX, UINT64_MAX, UINT64_MAX}, text.data()),
               "6277101735386680763835789423207666416102355444464034512895");
  expect_failure(gpuprimes_wide_count(engine_, {0, 2}, {0, 1}, &count), GPUPRIMES_INVALID_ARGUMENT, "above");
  expect_failure(gpuprimes_wide_sum(engine_, {}, {}, nullptr), GPUPRIMES_INVALID_ARGUMENT,
                 "sum must not be NULL");
}

TEST_F(CApi, FindsWidePrimesAndProvesThem) {
  gpuprimes_u128 prime{};
  ASSERT_EQ(gpuprimes_wide_next(engine_, {kLastPrime, 0}, &prime), GPUPRIMES_OK);
  EXPECT_EQ(digits_of(prime), "18446744073709551629");
  ASSERT_EQ(gpuprimes_wide_nth(engine_, {3, 0}, {0, 1}, &prime), GPUPRIMES_OK);
  EXPECT_EQ(digits_of(prime), "18446744073709551667");
  for (const int prove : {0, 1}) {
    ASSERT_EQ(gpuprimes_set_prove(engine_, prove), GPUPRIMES_OK);
    ASSERT_EQ(gpuprimes_wide_prev(engine_, below_top(1), &prime), GPUPRIMES_OK);
    EXPECT_EQ(digits_of(prime), digits_of(below_top(159)));
    EXPECT_EQ(gpuprimes_is_probable(engine_), 1 - prove);
  }
  expect_failure(gpuprimes_wide_next(engine_, prime, &prime), GPUPRIMES_NOT_FOUND, "2^128");
}

TEST_F(CApi, ListsWidePrimesAndGaps) {
  const gpuprimes_wide_receiver primes = [](const gpuprimes_u128* block, size_t count, void* lows) {
    for (size_t index = 0; index < count; ++index) static_cast<Numbers*>(lows)->push_back(block[index].low);
    return 1;
  };
  const gpuprimes_wide_gap_receiver gaps = [](const gpuprimes_wide_gap* block, size_t count, void* sizes) {
    for (size_t index = 0; index < count; ++index)
      static_cast<Numbers*>(sizes)->push_back(block[index].upper.low - block[index].lower.low);
    return 1;
  };
  Numbers found;
  ASSERT_EQ(gpuprimes_wide_list(engine_, {kLastPrime, 0}, below_top(1), 3, primes, &found), GPUPRIMES_OK);
  EXPECT_EQ(std::exchange(found, {}), (Numbers{kLastPrime, 13, 37}));
  ASSERT_EQ(gpuprimes_wide_record_gaps(engine_, {0, 1}, below_top(1), 2, gaps, &found), GPUPRIMES_OK);
  EXPECT_EQ(std::exchange(found, {}), (Numbers{24, 30}));
  EXPECT_EQ(gpuprimes_is_probable(engine_), 0);
  ASSERT_EQ(gpuprimes_wide_gaps(engine_, below_top(400), below_top(1), 50, GPUPRIMES_NO_LIMIT, gaps, &found),
            GPUPRIMES_OK);
  EXPECT_EQ(found, (Numbers{82, 60}));
  // That there is no such gap rests on the primes too.
  ASSERT_EQ(gpuprimes_wide_gaps(engine_, below_top(400), below_top(1), 90, 1, gaps, &found), GPUPRIMES_OK);
  EXPECT_EQ(gpuprimes_is_probable(engine_), 1);

  const gpuprimes_wide_receiver refuse = [](const gpuprimes_u128*, size_t, void*) { return 0; };
  EXPECT_EQ(gpuprimes_wide_list(engine_, {0, 1}, {0, 2}, 1000, refuse, nullptr), GPUPRIMES_CANCELLED);
}

TEST_F(CApi, TestsAndFactorsWideNumbers) {
  const std::array<gpuprimes_u128, 3> numbers{{{1, 1}, {7, 0}, below_top(159)}};
  std::array<uint8_t, 3> flags{};
  ASSERT_EQ(gpuprimes_wide_is_prime(engine_, numbers.data(), 3, flags.data()), GPUPRIMES_OK);
  EXPECT_EQ(flags, (std::array<uint8_t, 3>{0, 1, 1}));
  EXPECT_EQ(gpuprimes_is_probable(engine_), 1);

  std::array<gpuprimes_u128, 3> factors{};
  std::array<size_t, 4> starts{};
  expect_failure(gpuprimes_wide_factor(engine_, numbers.data(), 3, factors.data(), 3, starts.data()),
                 GPUPRIMES_INVALID_ARGUMENT, "at least 4");
  EXPECT_EQ(starts, (std::array<size_t, 4>{0, 2, 3, 4}));
  ASSERT_EQ(gpuprimes_wide_factor(engine_, numbers.data(), 2, factors.data(), 3, starts.data()),
            GPUPRIMES_OK);
  EXPECT_EQ(digits_of(factors[0]) + " " + digits_of(factors[1]) + " " + digits_of(factors[2]),
            "274177 67280421310721 7");
  EXPECT_EQ(gpuprimes_is_probable(engine_), 0);
}

// An engine reads the variable when it opens, so a name that nothing has shows whether it opened again.
TEST_F(CApi, OnlyANewOptionClosesTheDevices) {
  const std::string device = device_under_test();
  ASSERT_EQ(gpuprimes_set_device(engine_, ""), GPUPRIMES_OK);
  setenv("GPUPRIMES_DEVICE", "host", 1);
  EXPECT_EQ(gpuprimes_count(engine_, 0, 100, &number_), GPUPRIMES_OK);
  setenv("GPUPRIMES_DEVICE", "no such card", 1);

  const gpuprimes_progress give_up = [](double, double, void*) { return 0; };
  EXPECT_EQ(gpuprimes_set_progress(engine_, give_up, nullptr), GPUPRIMES_OK);
  EXPECT_EQ(gpuprimes_set_tuplets(engine_, 2), GPUPRIMES_OK);
  EXPECT_EQ(gpuprimes_count(engine_, 0, 1'000'000'000'000'000, &number_), GPUPRIMES_CANCELLED);
  EXPECT_EQ(gpuprimes_set_progress(engine_, nullptr, nullptr), GPUPRIMES_OK);
  EXPECT_EQ(gpuprimes_set_verify(engine_, 0), GPUPRIMES_OK);
  EXPECT_EQ(gpuprimes_count(engine_, 0, 100, &number_), GPUPRIMES_OK);

  EXPECT_EQ(gpuprimes_set_verify(engine_, 1), GPUPRIMES_OK);
  EXPECT_EQ(gpuprimes_count(engine_, 0, 100, &number_), GPUPRIMES_DEVICE_MISSING);
  setenv("GPUPRIMES_DEVICE", device.c_str(), 1);
}

TEST_F(CApi, FiltersCountsSumsAndLists) {
  const std::array<uint64_t, 3> offsets{0, 4, 6};
  ASSERT_EQ(gpuprimes_set_tuplets(engine_, 2), GPUPRIMES_OK);
  ASSERT_EQ(gpuprimes_count(engine_, 0, 1'000'000, &number_), GPUPRIMES_OK);
  EXPECT_EQ(number_, 8169U);
  ASSERT_EQ(gpuprimes_set_residue_class(engine_, {10, 0}, {7, 0}), GPUPRIMES_OK);
  ASSERT_EQ(gpuprimes_set_pattern(engine_, offsets.data(), 3), GPUPRIMES_OK);
  std::array<uint64_t, 8> members{};
  ASSERT_EQ(gpuprimes_primes(engine_, 0, 1000, members.data(), 8, &size_), GPUPRIMES_OK);
  EXPECT_EQ(size_, 6U);
  EXPECT_EQ(members, (std::array<uint64_t, 8>{7, 11, 13, 37, 41, 43, 0, 0}));
  const auto add_sizes = [](const auto* /*block*/, size_t count, void* total) {
    *static_cast<size_t*>(total) += count;
    return 1;
  };
  size_ = 0;
  ASSERT_EQ(gpuprimes_list(engine_, 0, 100, add_sizes, &size_), GPUPRIMES_OK);
  ASSERT_EQ(gpuprimes_wide_list(engine_, {}, {100, 0}, 2, add_sizes, &size_), GPUPRIMES_OK);
  EXPECT_EQ(size_, 9U + 6U);

  ASSERT_EQ(gpuprimes_set_tuplets(engine_, 0), GPUPRIMES_OK);
  gpuprimes_u192 sum{};
  ASSERT_EQ(gpuprimes_wide_sum(engine_, {}, {100, 0}, &sum), GPUPRIMES_OK);
  EXPECT_EQ(sum.low, 7U + 17 + 37 + 47 + 67 + 97);
  ASSERT_EQ(gpuprimes_set_residue_class(engine_, {0, 1}, {13, 0}), GPUPRIMES_OK);
  gpuprimes_u128 count{};
  ASSERT_EQ(gpuprimes_wide_count(engine_, {}, {100, 1}, &count), GPUPRIMES_OK);
  EXPECT_EQ(digits_of(count), "2");
}

TEST_F(CApi, RefusesAFilterThatCannotApply) {
  const std::array<uint64_t, 2> offsets{2, 4};
  ASSERT_EQ(gpuprimes_set_tuplets(engine_, 2), GPUPRIMES_OK);
  expect_failure(gpuprimes_set_tuplets(engine_, 1), GPUPRIMES_INVALID_ARGUMENT, "members");
  expect_failure(gpuprimes_set_pattern(engine_, offsets.data(), 2), GPUPRIMES_INVALID_ARGUMENT,
                 "starts at 0");
  expect_failure(gpuprimes_set_pattern(engine_, nullptr, 2), GPUPRIMES_INVALID_ARGUMENT, "NULL");
  expect_failure(gpuprimes_set_residue_class(engine_, {}, {}), GPUPRIMES_INVALID_ARGUMENT, "at least 1");
  ASSERT_EQ(gpuprimes_count(engine_, 0, 100, &number_), GPUPRIMES_OK);
  EXPECT_EQ(number_, 8U);

  const auto ignore = [](const gpuprimes_wide_gap* /*gaps*/, size_t /*count*/, void* /*context*/) {
    return 1;
  };
  const auto find_gaps = [&] {
    return gpuprimes_wide_record_gaps(engine_, {}, {100, 0}, 1, ignore, nullptr);
  };
  const std::array<gpuprimes_form, 2> forms{{{1, 0}, {2, 1}}};
  const gpuprimes_form constant{0, 7};
  expect_failure(gpuprimes_set_forms(engine_, &constant, 1), GPUPRIMES_INVALID_ARGUMENT, "constant");
  ASSERT_EQ(gpuprimes_set_tuplets(engine_, 0), GPUPRIMES_OK);
  expect_failure(gpuprimes_set_consecutive(engine_, 1), GPUPRIMES_INVALID_ARGUMENT, "offsets");
  ASSERT_EQ(gpuprimes_set_tuplets(engine_, 2), GPUPRIMES_OK);
  ASSERT_EQ(gpuprimes_set_consecutive(engine_, 1), GPUPRIMES_OK);
  ASSERT_EQ(gpuprimes_set_forms(engine_, &forms[1], 1), GPUPRIMES_OK);
  expect_failure(find_gaps(), GPUPRIMES_INVALID_ARGUMENT, "clear the filter");
  ASSERT_EQ(gpuprimes_set_forms(engine_, forms.data(), 2), GPUPRIMES_OK);
  expect_failure(find_gaps(), GPUPRIMES_INVALID_ARGUMENT, "clear the filter");
  ASSERT_EQ(gpuprimes_set_tuplets(engine_, 0), GPUPRIMES_OK);
  ASSERT_EQ(gpuprimes_set_residue_class(engine_, {1, 1}, {}), GPUPRIMES_OK);
  expect_failure(find_gaps(), GPUPRIMES_INVALID_ARGUMENT, "clear the filter");
  ASSERT_EQ(gpuprimes_set_residue_class(engine_, {1, 0}, {}), GPUPRIMES_OK);
  EXPECT_EQ(find_gaps(), GPUPRIMES_OK);
}

TEST_F(CApi, TheWordFunctionsTakeAnyFilter) {
  const std::array<gpuprimes_form, 2> germain{{{1, 0}, {2, 1}}};
  ASSERT_EQ(gpuprimes_set_forms(engine_, germain.data(), 2), GPUPRIMES_OK);
  ASSERT_EQ(gpuprimes_count(engine_, 0, 1000, &number_), GPUPRIMES_OK);
  EXPECT_EQ(number_, 37U);
  ASSERT_EQ(gpuprimes_nth(engine_, 5, 0, &number_), GPUPRIMES_OK);
  EXPECT_EQ(number_, 23U);
  std::array<uint64_t, 4> members{};
  expect_failure(gpuprimes_primes(engine_, 0, UINT64_MAX, members.data(), 4, &size_),
                 GPUPRIMES_INVALID_ARGUMENT, "2^64");

  ASSERT_EQ(gpuprimes_set_residue_class(engine_, {10, 0}, {1, 0}), GPUPRIMES_OK);
  ASSERT_EQ(gpuprimes_primes(engine_, 0, 100, members.data(), 4, &size_), GPUPRIMES_OK);
  EXPECT_EQ(members, (std::array<uint64_t, 4>{11, 23, 41, 83})) << "the forms outlast a new class";
  ASSERT_EQ(gpuprimes_set_residue_class(engine_, {1, 1}, {89, 0}), GPUPRIMES_OK);
  ASSERT_EQ(gpuprimes_count(engine_, 0, UINT64_MAX, &number_), GPUPRIMES_OK);
  EXPECT_EQ(number_, 1U);
}

TEST_F(CApi, ACountInWordsIsProbableIfAFormIsLargeEnough) {
  const std::array<gpuprimes_form, 2> forms{{{1, 0}, {uint64_t{3} << 60U, 1}}};
  ASSERT_EQ(gpuprimes_set_forms(engine_, forms.data(), 2), GPUPRIMES_OK);
  for (const int prove : {0, 1}) {
    ASSERT_EQ(gpuprimes_set_prove(engine_, prove), GPUPRIMES_OK);
    ASSERT_EQ(gpuprimes_count(engine_, 1'000'000'000, 1'000'005'000, &number_), GPUPRIMES_OK);
    EXPECT_GT(number_, 0U);
    EXPECT_EQ(gpuprimes_is_probable(engine_), 1 - prove);
  }
}

TEST_F(CApi, FindsOneMatchOfAFilter) {
  gpuprimes_u128 start{};
  ASSERT_EQ(gpuprimes_set_tuplets(engine_, 2), GPUPRIMES_OK);
  ASSERT_EQ(gpuprimes_nth(engine_, 2, 5, &number_), GPUPRIMES_OK);
  EXPECT_EQ(number_, 17U);
  expect_failure(gpuprimes_nth(engine_, 0, 5, &number_), GPUPRIMES_INVALID_ARGUMENT, "1");
  expect_failure(gpuprimes_nth(engine_, 1, UINT64_MAX, &number_), GPUPRIMES_NOT_FOUND, "2^64");
  ASSERT_EQ(gpuprimes_wide_prev(engine_, {19, 0}, &start), GPUPRIMES_OK);
  EXPECT_EQ(digits_of(start), "11") << "the whole match lies below";
  expect_failure(gpuprimes_wide_prev(engine_, {}, &start), GPUPRIMES_NOT_FOUND, "no such");
  expect_failure(gpuprimes_wide_next(engine_, {UINT64_MAX, UINT64_MAX}, &start), GPUPRIMES_NOT_FOUND,
                 "2^128");

  const std::array<gpuprimes_form, 2> germain{{{1, 0}, {2, 1}}};
  ASSERT_EQ(gpuprimes_set_forms(engine_, germain.data(), 2), GPUPRIMES_OK);
  gpuprimes_u128 count{};
  ASSERT_EQ(gpuprimes_wide_count(engine_, {}, {1000, 0}, &count), GPUPRIMES_OK);
  EXPECT_EQ(digits_of(count), "37");
  ASSERT_EQ(gpuprimes_wide_nth(engine_, {5, 0}, {}, &start), GPUPRIMES_OK);
  EXPECT_EQ(digits_of(start), "23");
  EXPECT_EQ(gpuprimes_is_probable(engine_), 0);
  // Only 2p + 1 lies beyond the proven range.
  ASSERT_EQ(gpuprimes_wide_next(engine_, {0, 1U << 17U}, &start), GPUPRIMES_OK);
  EXPECT_EQ(digits_of(start), "2417851639229258349412871");
  EXPECT_EQ(gpuprimes_is_probable(engine_), 1);
}

TEST_F(CApi, AMatchThatTheResultCannotHoldIsNotFound) {
  constexpr uint64_t kHalf = uint64_t{1} << 63U;
  gpuprimes_u128 start{};
  const auto set_form = [&](gpuprimes_form form) {
    ASSERT_EQ(gpuprimes_set_forms(engine_, &form, 1), GPUPRIMES_OK);
  };
  set_form({2, 1});
  expect_failure(gpuprimes_nth(engine_, 1, kHalf, &number_), GPUPRIMES_NOT_FOUND, "2^64");
  expect_failure(gpuprimes_wide_next(engine_, {0, kHalf}, &start), GPUPRIMES_NOT_FOUND, "2^128");
  expect_failure(gpuprimes_wide_nth(engine_, {2, 0}, {0, kHalf}, &start), GPUPRIMES_NOT_FOUND, "2^128");
  expect_failure(gpuprimes_wide_prev(engine_, {1000, kHalf}, &start), GPUPRIMES_NOT_FOUND, "2^128");
  // These match at the very ends, which lie neither above nor below themselves.
  set_form({1, -58});
  expect_failure(gpuprimes_nth(engine_, 1, UINT64_MAX, &number_), GPUPRIMES_NOT_FOUND, "2^64");
  set_form({1, 2});
  expect_failure(gpuprimes_wide_prev(engine_, {}, &start), GPUPRIMES_NOT_FOUND, "no such");
}

TEST_F(CApi, Tabulates) {
  const auto rows_of = [&](const gpuprimes_wide_table& table) {
    const gpuprimes_wide_row_receiver collect = [](const gpuprimes_wide_row* rows, size_t count,
                                                   void* cells) {
      Numbers& all = *static_cast<Numbers*>(cells);
      for (const gpuprimes_wide_row& row : std::span(rows, count))
        all.insert(all.end(), {row.x.low, row.residue, row.value.low});
      return 1;
    };
    Numbers cells;
    EXPECT_EQ(gpuprimes_wide_tabulate(engine_, {}, {100, 0}, &table, collect, &cells), GPUPRIMES_OK);
    return cells;
  };
  EXPECT_EQ(rows_of({0, {60, 0}, {}, 0}), (Numbers{60, 0, 17, 100, 0, 25}));
  EXPECT_EQ(rows_of({1, {}, {10, 0}, 0}), (Numbers{10, 0, 17, 100, 0, 1060}));
  EXPECT_EQ(rows_of({0, {}, {}, 4}), (Numbers{100, 1, 11, 100, 2, 1, 100, 3, 13}));
  ASSERT_EQ(gpuprimes_set_tuplets(engine_, 2), GPUPRIMES_OK);
  EXPECT_EQ(rows_of({0, {}, {10, 0}, 0}), (Numbers{10, 0, 2, 100, 0, 8}));
  expect_failure(gpuprimes_wide_tabulate(engine_, {}, {}, nullptr, nullptr, nullptr),
                 GPUPRIMES_INVALID_ARGUMENT, "table must not be NULL");
}

TEST_F(CApi, AListThatIsCancelledStillTellsItsCertainty) {
  const gpuprimes_wide_receiver stop = [](const gpuprimes_u128*, size_t, void*) { return 0; };
  ASSERT_EQ(gpuprimes_wide_list(engine_, below_top(400), below_top(1), 9, stop, nullptr),
            GPUPRIMES_CANCELLED);
  EXPECT_EQ(gpuprimes_is_probable(engine_), 1);
  ASSERT_EQ(gpuprimes_wide_count(engine_, {}, {}, nullptr), GPUPRIMES_INVALID_ARGUMENT);
  EXPECT_EQ(gpuprimes_is_probable(engine_), 0);
}

TEST_F(CApi, ATableIsProbableOnlyIfItsTotalsAre) {
  // The last prime below 2^128 lies 159 below it.
  const gpuprimes_wide_row_receiver go_on = [](const gpuprimes_wide_row*, size_t, void*) { return 1; };
  const gpuprimes_wide_table table{0, {50, 0}, {}, 0};
  for (const uint64_t distance : {158U, 159U}) {
    ASSERT_EQ(gpuprimes_wide_tabulate(engine_, below_top(distance), below_top(1), &table, go_on, nullptr),
              GPUPRIMES_OK);
    EXPECT_EQ(gpuprimes_is_probable(engine_), distance == 159 ? 1 : 0);
  }
}

TEST_F(CApi, CountsGapsBySize) {
  const gpuprimes_wide_gap_count_receiver collect = [](const gpuprimes_wide_gap_count* rows, size_t count,
                                                       void* cells) {
    Numbers& all = *static_cast<Numbers*>(cells);
    for (const gpuprimes_wide_gap_count& row : std::span(rows, count))
      all.insert(all.end(), {row.size, row.count, row.first_lower.low});
    return 1;
  };
  Numbers cells;
  ASSERT_EQ(gpuprimes_wide_gap_histogram(engine_, {}, {30, 0}, collect, &cells), GPUPRIMES_OK);
  EXPECT_EQ(cells, (Numbers{1, 1, 2, 2, 4, 3, 4, 3, 7, 6, 1, 23}));
  EXPECT_EQ(gpuprimes_is_probable(engine_), 0);
  ASSERT_EQ(gpuprimes_wide_gap_histogram(engine_, below_top(100), below_top(1), collect, &cells),
            GPUPRIMES_OK);
  EXPECT_EQ(gpuprimes_is_probable(engine_), 1);
}

}  // namespace
}  // namespace gpuprimes::test
