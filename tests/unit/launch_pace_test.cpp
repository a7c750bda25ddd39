// Launches on simulated devices.
#include "opencl/launch_pace.hpp"

#include <cmath>

#include <gtest/gtest.h>

namespace gpuprimes::opencl {
namespace {

std::vector<double> launch_seconds(LaunchPace& pace, const Work& work, uint64_t wave, double cores) {
  std::vector<double> seconds;
  for (uint64_t first = 0, end = 0; first < work.units; first = end) {
    end = pace.slice_end(work, first, wave);
    EXPECT_TRUE(end > first && (end == work.units || (end - first) % wave == 0));
    seconds.push_back(1e-5 + 1e-9 * work.cost_of(first, end) / cores);
    pace.record(work.cost_of(first, end), seconds.back());
  }
  return seconds;
}

TEST(LaunchPace, StartsSmallAndSettlesOnAnyDevice) {
  for (const double cores : {0.2, 1.0, 30.0, 3000.0}) {
    LaunchPace pace(1);
    const std::vector<double> seconds =
        launch_seconds(pace, for_groups(static_cast<uint64_t>(1e5 * cores), 1e5), 4, cores);
    EXPECT_LT(*std::ranges::max_element(seconds), 0.06) << cores;
    EXPECT_LT(seconds.size(), 1.1 * 10 / LaunchPace::kLaunchSeconds) << cores;
  }
}

TEST(LaunchPace, FollowsUnitsOfUnlikeCost) {
  LaunchPace pace(1);
  Work work = for_groups(100'000, 0);
  work.cost_before = [](uint64_t unit) { return 1e9 * std::log1p(static_cast<double>(unit) / 100); };
  // The cheap end of one round must not size the dear start of the next.
  for (int round = 0; round < 2; ++round) EXPECT_LT(std::ranges::max(launch_seconds(pace, work, 1, 5)), 0.06);
}

TEST(LaunchPace, RecoversAtOnceWhenTheDeviceSlowsDown) {
  LaunchPace pace(1);
  launch_seconds(pace, for_groups(100'000, 1e5), 1, 10);
  const std::vector<double> seconds = launch_seconds(pace, for_groups(100'000, 1e5), 1, 1);
  EXPECT_LT(*std::max_element(seconds.begin() + 1, seconds.end()), 0.06);
}

TEST(LaunchPace, IgnoresLaunchesTooSmallToFillTheDevice) {
  LaunchPace pace(1000);
  const double affordable = pace.affordable();
  pace.record(1000, 0.001);
  EXPECT_EQ(pace.affordable(), affordable);
}

}  // namespace
}  // namespace gpuprimes::opencl
