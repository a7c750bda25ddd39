#include "cli/output/progress_meter.hpp"

#include <cmath>

#include <gtest/gtest.h>

namespace gpuprimes::cli {
namespace {

// The line after reports ten times a second, until `end`.
template <typename Reached>
std::string line_at(double end, const Reached& reached, uint64_t limit = kNoLimit) {
  ProgressMeter meter;
  meter.set_limit(limit);
  std::string line;
  for (int tick = 1; tick <= std::lround(10 * end); ++tick)
    line = meter.update(tick / 10.0, reached(tick / 10.0)).line;
  return line;
}

double seconds_left_in(const std::string& line) {
  EXPECT_NE(line.find(" s left"), std::string::npos) << line;
  const double first = std::stod(line.substr(line.find(", ") + 2));
  const size_t minutes = line.find(" min ");
  return minutes == std::string::npos ? first : 60 * first + std::stod(line.substr(minutes + 5));
}

TEST(ProgressMeter, ASteadyRunHasOnePercentageAndItsTimeLeft) {
  const auto steady = [](double time) {
    return Milestone{time / 80, Uint128{static_cast<uint64_t>(std::lround(time * 1000)), 0}};
  };
  EXPECT_EQ(line_at(20, steady), "25.0%, 60 s left, at 20000, 1e+03 numbers/s");
  EXPECT_TRUE(line_at(80, steady).starts_with("99.9%, 1 s left"));
}

TEST(ProgressMeter, ASearchSaysHowManyItExpects) {
  const Milestone reached{0.25, Uint128{900, 0}, 1, Expectation{1.5, 12.25}};
  ProgressMeter meter;
  EXPECT_EQ(meter.describe(reached), "25.0%, 1 found (1.50 expected, 12 in all), at 900");
  meter.set_limit(3);
  EXPECT_EQ(meter.describe(reached), "1 of 3 found (1.50 expected), at 900");
}

TEST(ProgressMeter, WorkFromACheckpointIsNotCountedAsSpeed) {
  EXPECT_EQ(line_at(10, [](double time) { return Milestone{0.5 + time / 80}; }), "62.5%, 30 s left");
}

TEST(ProgressMeter, TheTimeLeftIsWithinAFactorOfTwoOnceATenthIsDone) {
  const std::function<double(double)> courses[] = {
      [](double time) { return std::pow(time / 100, 0.8); },          // It slows down.
      [](double time) { return std::max(time - 8, 0.0) / 92; },       // It starts late.
      [](double time) { return std::floor(time / 5 + 1e-9) / 20; }};  // Its results come in lumps.
  for (const std::function<double(double)>& share : courses) {
    for (int time = 1; time < 90; ++time) {
      if (share(time) < 0.1) continue;
      const double left = seconds_left_in(line_at(time, [&](double now) { return Milestone{share(now)}; }));
      EXPECT_GT(left, (100 - time) / 2.0) << time;
      EXPECT_LT(left, (100 - time) * 2) << time;
    }
  }
}

TEST(ProgressMeter, AFewQuickResultsBeforeALongWaitMakeNoForecast) {
  EXPECT_EQ(line_at(2, [](double time) { return Milestone{std::min(time, 0.2) * 1e-6}; }),
            "0.0%, 2 s so far");
}

TEST(ProgressMeter, AFewRareResultsMakeNoPercentage) {
  const auto rare = [](double time) {
    return Milestone{time < 2 ? 0 : 1.0 / 3, Uint128{static_cast<uint64_t>(std::lround(time * 10)), 1},
                     time < 2 ? 0U : 1U};
  };
  EXPECT_EQ(line_at(3, rare, 3), "1 of 3 found, 3 s so far, at 18446744073709551646, 10 numbers/s");
}

}  // namespace
}  // namespace gpuprimes::cli
