// Random matches of every size.
#include <cmath>

#include "oracle.hpp"

namespace gpuprimes::test {
namespace {

Integers draw(const IntegerRange& range, const Filter& filter, uint64_t count, std::optional<uint64_t> seed,
              Engine& asked = big_engine()) {
  Integers members;
  asked.random(range, appending_to(members), filter, count, seed);
  return members;
}

// Pearson's statistic lies within five standard deviations of what even draws give.
void expect_even(const IntegerRange& range, const Filter& filter, uint64_t draws_each) {
  const Integers all = gmp_matches(range, filter);
  std::map<Integer, double> times;
  for (size_t i = 0; i < all.size(); i += filter.members()) times[all[i]] = 0;
  const Integers drawn = draw(range, filter, times.size() * draws_each, 1);
  ASSERT_EQ(drawn.size(), all.size() * draws_each);
  for (size_t i = 0; i < drawn.size(); i += filter.members()) ++times.at(drawn[i]);
  double statistic = 0;
  const double each = static_cast<double>(draws_each);
  for (const auto& [start, count] : times) statistic += std::pow(count - each, 2) / each;
  const double freedom = static_cast<double>(times.size() - 1);
  EXPECT_NEAR(statistic, freedom, 5 * std::sqrt(2 * freedom)) << times.size() << " matches";
}

TEST(Random, IsEvenAmongFewMatches) {
  expect_even(Range{0, 100}, {}, 400);
  expect_even({two_to(200), two_to(200) + 3000}, {}, 400);
}

// Many numbers between this class's members have no small factor, which the estimate of 65 matches overlooks.
TEST(Random, EndsWhereConsecutivePrimesAreExpectedInVain) {
  const Filter filter{.pattern = {0, 450},
                      .residue_class = ResidueClass{614'889'782'588'491'410, 425'738'625'418'891'891},
                      .consecutive = true};
  Engine host({.device = "host"});
  EXPECT_EQ(draw({0, Integer("7023376242878571517051110")}, filter, 1, 1, host), Integers());
}

TEST(Random, IsEvenAmongCommonMatches) {
  expect_even(Range{0, 3000}, {}, 200);
  expect_even(Range{0, 100'000}, {.tuplets = 3}, 40);
  expect_even({two_to(260), two_to(260) + 16'000}, {}, 12);
  expect_even({two_to(129) - 6000, two_to(129) + 6000}, {}, 12);
  expect_even(Range{1000, 50'000}, {.residue_class = ResidueClass{10, 3}, .forms = {{1, 0}, {2, 1}}}, 40);
}

// The first match after a random start would give about twelve times the statistic.
TEST(Random, IsEvenAmongRareMatches) {
  if (!on_host() && !on_gpu()) GTEST_SKIP() << "thousands of attempts take minutes on a CPU device";
  expect_even(Range{10'000'000, 12'000'000}, {.tuplets = 4}, 12);
  expect_even({two_to(140), two_to(140) + 600'000}, {.tuplets = 2}, 12);
}

TEST(Random, ASeedGivesTheSameMatchesOnAnyDevice) {
  Engine one_thread({.device = "host", .threads = 1, .verify = true});
  const std::vector<std::pair<IntegerRange, Filter>> questions{
      {{two_to(63), two_to(64) - 1}, {}},
      {{0, two_to(64) - 1}, {.tuplets = 5}},
      {{0, two_to(130)}, {.tuplets = 2}},
      {{two_to(159), two_to(160) - 1}, {.forms = {{1, 0}, {2, 1}}}},
      {{two_to(299), two_to(300) - 1}, {.residue_class = ResidueClass{two_to(200), 1}}},
      {{two_to(299), two_to(300) - 1}, {.tuplets = 2, .residue_class = ResidueClass{two_to(200), 1}}}};
  for (const auto& [range, filter] : questions) {
    const Integers drawn = draw(range, filter, 4, 7);
    ASSERT_EQ(drawn.size(), 4 * filter.members());
    EXPECT_EQ(big_engine().last_run().is_probable, range.last > two_to(64));
    for (auto match = drawn.begin(); match != drawn.end(); match += filter.members()) {
      const Integers members(match, match + filter.members());
      EXPECT_EQ(gmp_matches({*match, filter.forms.empty() ? members.back() : *match}, filter), members);
      EXPECT_TRUE(*match >= range.first && *match <= range.last && *match > range.last >> 12);
    }
    EXPECT_EQ(draw(range, filter, 4, 7, one_thread), drawn);
    EXPECT_EQ(draw(range, filter, 1, 7).at(0), drawn.front());
    EXPECT_NE(draw(range, filter, 1, 8).at(0), drawn.front());
    EXPECT_NE(draw(range, filter, 1, std::nullopt), draw(range, filter, 1, std::nullopt));
  }
}

// The range is a few times the period by which single starts are drawn, but no multiple of it.
TEST(Random, IsEvenOverALongRange) {
  constexpr uint64_t kWidth = 500'000'000;
  constexpr uint64_t kParts = 25;
  constexpr double kEach = 400;
  const Integer first = two_to(60);
  std::array<double, kParts> times{};
  for (const Integer& prime : draw({first, first + kWidth - 1}, {}, kParts * 400, 1))
    ++times.at((prime - first).to_word() / (kWidth / kParts));
  for (const double count : times) EXPECT_NEAR(count, kEach, 5 * std::sqrt(kEach));
}

TEST(Random, ARangeWithNoMatchGivesNone) {
  EXPECT_EQ(draw(Range{114, 126}, {}, 3, 1), Integers());
  EXPECT_EQ(draw({10, two_to(500)}, {.pattern = {0, 2, 4}}, 3, 1), Integers());
  EXPECT_EQ(draw({0, two_to(500)}, {.pattern = {0, 2, 4}}, 2, 1), (Integers{3, 5, 7, 3, 5, 7}));
}

}  // namespace
}  // namespace gpuprimes::test
