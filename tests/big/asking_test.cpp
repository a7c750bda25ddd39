// Forms of n, consecutive primes, merits, pieces, lists downwards and questions about many numbers, at any
// size.
#include <cmath>

#include "gpuprimes/parts.hpp"

#include "oracle.hpp"

namespace gpuprimes::test {
namespace {

const std::vector<Filter> kFilters = {
    {},
    {.tuplets = 3},
    {.pattern = {0, 30}, .residue_class = ResidueClass{4, 3}},
    {.pattern = {0, 6, 12}, .consecutive = true},
    {.forms = {{1, 0}, {2, 1}}},
    {.forms = {{6, 1}, {12, 1}, {18, 1}}},
    {.forms = {{1, 2}}},
    {.residue_class = ResidueClass{7, 1}, .forms = {{30, -7}, {2, 3}}},
};

Integers expected_matches(const IntegerRange& range, const Filter& filter) {
  Integers all = gmp_matches(range, filter);
  if (!filter.consecutive) return all;
  Integers kept;
  for (size_t first = 0; first < all.size(); first += filter.members()) {
    const Integers between = gmp_matches({all[first], all[first + filter.members() - 1]});
    if (between.size() == filter.members()) kept.insert(kept.end(), between.begin(), between.end());
  }
  return kept;
}

// Its members, or zeros if there is none.
Integers match_at(const Integers& all, size_t index, size_t members) {
  return index < all.size() / members ? Integers(&all[index * members], &all[index * members] + members)
                                      : Integers(members);
}

std::vector<IntegerRange> ranges_of_every_size(uint64_t width) {
  return {Range{0, width},
          {two_to(40), two_to(40) + width},
          {two_to(64) - width / 2, two_to(64) + width / 2},
          {two_to(128) - width / 2, two_to(128) + width / 2}};
}

TEST(Asking, EachFilterListsAndCountsBothWays) {
  for (const IntegerRange& range : ranges_of_every_size(150'000)) {
    for (const Filter& filter : kFilters) {
      SCOPED_TRACE(to_string(range.first) + " with filter " + std::to_string(&filter - kFilters.data()));
      const Integers expected = expected_matches(range, filter);
      const size_t count = expected.size() / filter.members();
      ASSERT_EQ(big_engine().primes(range, filter), expected);
      EXPECT_EQ(big_engine().count(range, filter), count);
      if (count != 0) {
        EXPECT_EQ(big_engine().nth_match(count, range, filter),
                  match_at(expected, count - 1, filter.members()));
      }

      const size_t limit = range.first == 0 ? count + 5 : count / 2;
      Integers backwards;
      for (size_t index = count; index-- > count - std::min(count, limit);)
        appending_to(backwards)(match_at(expected, index, filter.members()));
      Integers found;
      big_engine().list_downwards(range, appending_to(found), filter, limit);
      EXPECT_EQ(found, backwards);
    }
  }
}

// No member has a root modulo the primes of these factors, which lie in the wheel, the tables and the
// columns.
TEST(Asking, FactorsMayBeMultiplesOfSievingPrimes) {
  for (const uint64_t factor :
       {uint64_t{223'092'870}, uint64_t{2 * 1009 * 1013}, uint64_t{6} * 2003 * 4099 * 65'537}) {
    const Filter filter{.forms = {{factor, -1}, {factor, 1}}};
    EXPECT_EQ(big_engine().primes(IntegerRange(Range{0, 400'000}), filter),
              gmp_matches(Range{0, 400'000}, filter));
  }
}

TEST(Asking, ATableHoldsTheMatchOfZero) {
  std::vector<TableRow> rows;
  big_engine().tabulate(
      Range{0, 25}, {.forms = {{1, 2}}}, {.every = 10},
      [&](std::span<const TableRow> more) { rows.insert(rows.end(), more.begin(), more.end()); });
  EXPECT_EQ(rows, (std::vector<TableRow>{{10, 0, {5, 0}}, {20, 0, {8, 0}}, {25, 0, {9, 0}}}));
  expect_refusal("single primes", [] { std::ignore = big_engine().sum(Range{0, 9}, {.forms = {{4, 1}}}); });
  expect_refusal("offsets", [] { std::ignore = big_engine().count(Range{0, 9}, {.consecutive = true}); });
}

TEST(Asking, RandomMatchesKeepToTheNewFilters) {
  for (const size_t bits : {50, 270}) {
    for (const Filter& filter :
         {Filter{.pattern = {0, 210}, .consecutive = true}, Filter{.forms = {{6, 1}, {12, 1}}}}) {
      Integers found;
      big_engine().random({two_to(bits), two_to(bits + 1)}, appending_to(found), filter, 6, 1);
      ASSERT_EQ(found.size(), 12U);
      for (size_t first = 0; first < found.size(); first += 2) {
        const Integer start = filter.consecutive ? found[first] : found[first] / 6;
        EXPECT_EQ(expected_matches({start, start + (filter.consecutive ? 210 : 0)}, filter),
                  match_at(found, first / 2, 2));
      }
    }
  }
}

std::vector<GapOf<Integer>> gaps_found(const IntegerRange& range, LeastGap least, uint64_t limit = kNoLimit) {
  std::vector<GapOf<Integer>> gaps;
  big_engine().gaps(
      range, least, [&](auto more) { gaps.insert(gaps.end(), more.begin(), more.end()); }, limit);
  return gaps;
}

TEST(Asking, GapsOfAMeritAreThoseOfAllThatHaveIt) {
  std::vector<IntegerRange> ranges = ranges_of_every_size(300'000);
  ranges.emplace_back(Range{0, 30'000'000});
  for (const IntegerRange& range : ranges) {
    for (const LeastGap least : {LeastGap::of_merit(1.4427), LeastGap::of_merit(6.5), LeastGap(100, 4)}) {
      std::vector<GapOf<Integer>> expected = gaps_found(range, least.size);
      std::erase_if(expected, [&](const GapOf<Integer>& gap) {
        return static_cast<double>((gap.upper - gap.lower).to_word()) <
               least.merit * std::log(std::stod(to_string(gap.lower)));
      });
      EXPECT_TRUE(gaps_found(range, least) == expected) << range.last << " " << least.merit;
      expected.resize(expected.size() / 2);
      EXPECT_TRUE(gaps_found(range, least, expected.size()) == expected);
    }
  }
}

TEST(Asking, PiecesGiveExactlyTheWhole) {
  std::mt19937_64 random(1);
  for (int turn = 0; turn < 48; ++turn) {
    const Integer first =
        turn % 4 == 0 ? random() % 4 : two_to(std::array{20, 64, 128}[turn % 3]) - random() % 5000;
    const IntegerRange whole{first, first + (random() % 20'000 >> (turn % 5 == 0 ? 11 : 0))};
    const Filter& filter = kFilters[random() % kFilters.size()];
    const uint64_t pieces = 1 + random() % 12;
    Integers joined;
    Integer total = 0;
    std::vector<GapOf<Integer>> gaps;
    for (uint64_t index = 1; index <= pieces; ++index) {
      big_engine().list(part_of(whole, {index, pieces}, filter), appending_to(joined), filter);
      total += big_engine().count(part_of(whole, {index, pieces}, filter), filter);
      std::ranges::copy(gaps_found(part_for_gaps(whole, {index, pieces}), 0), std::back_inserter(gaps));
    }
    ASSERT_EQ(joined, expected_matches(whole, filter)) << turn;
    EXPECT_EQ(total, joined.size() / filter.members());
    EXPECT_TRUE(gaps == gaps_found(whole, 0)) << turn;
  }
  expect_refusal("numbered from 1", [] { std::ignore = part_of(Range{0, 9}, {0, 2}); });
  expect_refusal("no piece 3 of 2", [] { std::ignore = part_for_gaps(Range{0, 9}, {3, 2}); });
}

TEST(Asking, ManyNumbersAreEachAnsweredAsOneIs) {
  std::mt19937_64 random(2);
  for (const Filter& filter : kFilters) {
    SCOPED_TRACE(&filter - kFilters.data());
    Integers numbers{0, 1, 2, 3, 3, 7};
    for (const Integer& place : {Integer(0), two_to(24), two_to(30)}) {
      for (int turn = 0; turn < 8; ++turn) numbers.push_back(place + random() % 3000);
    }
    std::ranges::shuffle(numbers, random);
    Integers counts;
    for (const Integer& end : numbers) {
      if (end < two_to(30)) counts.push_back(end < 3 ? 0 : big_engine().count({Integer(3), end}, filter));
    }
    Integers ends = numbers;
    std::erase_if(ends, [](const Integer& end) { return end >= two_to(30); });
    EXPECT_EQ(big_engine().count_each(3, ends, filter), counts);

    numbers.insert(numbers.end(), {two_to(64) - 9, two_to(64) + 1, two_to(128) - 3});
    Integers above;
    Integers below;
    for (const Integer& number : numbers) {
      appending_to(above)(big_engine().nth_match(1, IntegerRange::from(number + 1), filter));
      appending_to(below)(match_at(
          number == 0 ? Integers() : big_engine().last_match({0, number - 1}, filter), 0, filter.members()));
    }
    EXPECT_EQ(big_engine().next_each(numbers, filter), above);
    EXPECT_EQ(big_engine().prev_each(numbers, filter), below);

    const Integers all = big_engine().primes(IntegerRange::from(101), filter, 10'000);
    Integers indexed;
    const Integers indices{9000, 3, 0, 1, 3, 10'000, 40};
    for (const Integer& index : indices)
      appending_to(indexed)(match_at(all, index.to_word() - 1, filter.members()));
    EXPECT_EQ(big_engine().nth_each(indices, 100, filter), indexed);
  }
  EXPECT_EQ(big_engine().next_each(std::vector<uint64_t>{0, UINT64_MAX - 59, UINT64_MAX - 58}),
            (std::vector<uint64_t>{2, UINT64_MAX - 58, 0}));
  EXPECT_EQ(big_engine().nth_each(Integers{2, 1, 50'000}, 0, {.pattern = {0, 2, 4}}),
            (Integers{0, 0, 0, 3, 5, 7, 0, 0, 0}));
}

TEST(Asking, NumbersFarApartAreSharedAmongThreads) {
  std::mt19937_64 random(3);
  Integers numbers{0, 4};
  for (size_t bits = 30; bits < 200; bits += 3) {
    const Integer number = random_of_bits(random, bits);
    numbers.insert(numbers.end(), {number, number + random() % 20'000});
  }
  std::ranges::shuffle(numbers, random);
  const Filter twins{.tuplets = 2};
  Engine shared({.device = "host", .threads = 3});
  const Integers above = shared.next_each(numbers, twins);
  for (size_t index = 0; index < numbers.size(); ++index)
    EXPECT_EQ(gmp_matches({numbers[index] + 1, above[2 * index + 1]}, twins), match_at(above, index, 2));
  EXPECT_TRUE(shared.last_run().is_probable);
  EXPECT_EQ(shared.prev_each(numbers, twins),
            Engine({.device = "host", .threads = 1}).prev_each(numbers, twins));

  expect_error(ErrorKind::invalid_argument, "2^128", [&] {
    return Engine({.device = "host", .threads = 3, .prove = true}).next_each(numbers, twins);
  });
  Integers many(100'000);
  for (Integer& number : many) number = random_of_bits(random, 200);
  expect_error(ErrorKind::cancelled, "cancelled", [&] {
    return Engine({.device = "host", .threads = 3, .on_progress = [](const Progress&) { return false; }})
        .next_each(many, twins);
  });
}

}  // namespace
}  // namespace gpuprimes::test
