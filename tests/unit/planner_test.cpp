// What the table of rates makes of questions, on made-up machines.
#include "plan/planner.hpp"

#include <random>

#include <gtest/gtest.h>

#include "questions/wheel_stages.hpp"
#include "wheel/chunks.hpp"

namespace gpuprimes::test {
namespace {

constexpr Machine kServer{MachineKind::host, 16};
constexpr Machine kFastCard{MachineKind::gpu, 16};
constexpr Machine kIntegratedCard{MachineKind::gpu, 16, {0.002, 0.001, 0.2}};
constexpr Demands kCount{.unordered_span = kMax64, .only_counts = true, .wants_one_count = true};

uint64_t whole(double number) { return saturating_cast(number); }

Algorithm best_scan(const Machine& machine, Range range, const Demands& demands = kCount) {
  const Session session({.device = "host"});
  const std::vector<Way> ways = ways_to_scan(session, {}, demands, range);
  return std::ranges::min_element(ways, {}, [&](const Way& way) { return way.seconds(machine); })->algorithm;
}

TEST(Planner, EstimatesAreNearTheTimesOfTheMachineBehindTheTable) {
  const auto expect_near = [](double estimate, double measured) {
    EXPECT_LT(std::abs(std::log(estimate / measured)), std::log(1.6)) << estimate << " for " << measured;
  };
  expect_near(gourdon_seconds(kFastCard, u128{whole(1e11)} * whole(1e11), {}), 22.7);
  expect_near(gourdon_seconds(kFastCard, whole(1e18), {}), 0.11);
  expect_near(gourdon_seconds(kServer, whole(1e17), {}), 1.91);
  expect_near(scan_seconds(Algorithm::sieve, kFastCard, {}, kCount, {0, whole(1e13)}).total, 1.09);
  expect_near(scan_seconds(Algorithm::sieve, kServer, {}, kCount, {0, whole(1e11)}).total, 1.56);
}

TEST(Planner, AnIntegratedCardIsSlowerThanAServerAndAFastOneFaster) {
  const Range range{whole(1e15), whole(1.001e15)};
  for (const Cost& cost :
       std::vector<Cost>{[](const Machine& machine) { return gourdon_seconds(machine, whole(1e18), {}); },
                         [&](const Machine& machine) {
                           return scan_seconds(Algorithm::sieve, machine, {}, kCount, range).total;
                         },
                         [&](const Machine& machine) {
                           return jumping_seconds(machine, {range, {}, 800});
                         }}) {
    EXPECT_LT(10 * cost(kFastCard), cost(kServer));
    EXPECT_GT(cost(kIntegratedCard), cost(kServer));
  }
}

TEST(Planner, ACardsStrengthsDecideItsAlgorithm) {
  const Range range{whole(1e18), whole(1e18) + whole(1e9)};
  EXPECT_EQ(best_scan({MachineKind::gpu, 16, {.marks = 1, .products = 0.01}}, range), Algorithm::sieve);
  EXPECT_EQ(best_scan({MachineKind::gpu, 16, {.marks = 0.001, .products = 1}}, range), Algorithm::test);
}

TEST(Planner, AShortListIsNotWorthTheStartOfACardsSieve) {
  EXPECT_EQ(best_scan(kFastCard, {0, 500'000}, {.streams = true}), Algorithm::trial);
  EXPECT_EQ(best_scan(kFastCard, {0, 16'777'216}, {.streams = true}), Algorithm::sieve);
}

TEST(Planner, ASlowerCardNeverSeemsFaster) {
  std::mt19937_64 random(1);
  const auto power_of_ten = [&](double least, double most) {
    return std::pow(10, std::uniform_real_distribution(least, most)(random));
  };
  for (int trial = 0; trial < 300; ++trial) {
    const Range range = prefix({whole(power_of_ten(3, 19)), kMax64}, whole(power_of_ten(1, 14)));
    const Machine slower{
        MachineKind::gpu, 16, {power_of_ten(-3, 0), power_of_ten(-3, 0), power_of_ten(-2, 0)}};
    for (const Algorithm algorithm : {Algorithm::sieve, Algorithm::test, Algorithm::trial}) {
      const Seconds fast = scan_seconds(algorithm, kFastCard, {}, {.streams = true}, range);
      const Seconds slow = scan_seconds(algorithm, slower, {}, {.streams = true}, range);
      EXPECT_TRUE(0 < fast.until_first_result && fast.until_first_result <= fast.total &&
                  fast.total <= slow.total)
          << "trial " << trial;
    }
  }
}

// A fast card finds such groups far sooner than the host can look between their members.
TEST(Planner, AChunkHasFewGroupsToConfirm) {
  const Session session({.device = "host"});
  for (const auto& [first, most] : {std::pair(Integer(1) << 58, 1e6), std::pair(Integer(1) << 1024, 1e4)}) {
    for (const Filter& filter : {Filter{.pattern = {0, 6000}, .consecutive = true},
                                 Filter{.pattern = {0, 30, 60, 90, 120, 150}, .consecutive = true}}) {
      wheel::Search search =
          tally_search(session, Matches::of({first, first + whole(1e17)}, filter, false), {});
      const MatchOdds odds(search.constellation);
      wheel::StrikingPrimes primes(search.constellation.modulus);
      const wheel::ChunkSearcher searcher(search, odds, primes, wheel::Hardware::like(kFastCard), {}, 1);
      const double starts = static_cast<double>(searcher.chunk_sizes(0).largest);
      EXPECT_LT(starts * odds.patterns().front().match_share(bits_of(first)), most) << first.bits();
    }
  }
}

TEST(Planner, OpeningsAddLittleAndShortenTheWait) {
  EXPECT_LE(opening_seconds(1000, 10), 0.2);
  EXPECT_LE(opening_seconds(1, 1e6), 0.5);
}

TEST(Planner, ADearCostIsWorkedOutOnceForEachMachine) {
  int calls = 0;
  const Cost cost = remembered([&](const Machine& machine) { return ++calls * machine.speeds.marks; });
  EXPECT_EQ(cost(kFastCard), 1);
  EXPECT_EQ(cost(kIntegratedCard), 0.004);
  EXPECT_EQ(cost(kFastCard), 1);
}

}  // namespace
}  // namespace gpuprimes::test
