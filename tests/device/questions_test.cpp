// Patterns, tables and gaps, against brute force over an oracle's list of primes.
#include "wide_fixtures.hpp"

namespace gpuprimes::test {
namespace {

Filter random_filter(std::mt19937_64& random) {
  const std::vector<Numbers> patterns = {{0, 4},   {0, 6, 12}, {0, 2, 4},        {0, 1},
                                         {0, 210}, {0, 30030}, {0, 2, 8, 14, 26}};
  Filter filter;
  if (random() % 3 == 0) {
    filter.tuplets = 2 + static_cast<unsigned>(random() % 5);
  } else if (random() % 2 == 0) {
    filter.pattern = patterns[random() % patterns.size()];
  }
  if (random() % 3 == 0) {
    const uint64_t modulus = 1 + random() % (random() % 2 == 0 ? 12 : 3000);
    filter.residue_class = {modulus, random() % modulus};
  }
  return filter;
}

bool has_right_rows(Engine& engine, Range range, const Numbers& members, const Filter& filter,
                    const Table& table) {
  return as_integers(rows_of(engine, range, filter, table)) ==
         oracle_rows({range.first, range.last}, members, filter, table);
}

void expect_right_gaps(Engine& engine, Range range, const Numbers& primes, uint64_t at_least) {
  const GapAnswers<uint64_t> expected = oracle_gaps<uint64_t>(primes, at_least);
  EXPECT_TRUE(engine.record_gaps(range) == expected.records);
  EXPECT_TRUE(engine.gap_histogram(range) == expected.histogram);
  EXPECT_TRUE(gaps_of(engine, range, at_least) == expected.large) << at_least;
}

void expect_right_answers(Engine& engine, Range range, std::mt19937_64& random) {
  const Numbers primes = oracle_primes(range);
  const Filter filter = random_filter(random);
  const Numbers members = oracle_matches(primes, filter);
  EXPECT_TRUE(engine.primes(range, filter) == members);
  EXPECT_TRUE(text_of(engine, range, filter) == lines_of(members, filter.members()));
  EXPECT_EQ(engine.count(range, filter), members.size() / filter.members());

  Table table;
  table.sums = filter.members() == 1 && random() % 2 == 0;
  if (!table.sums && !filter.residue_class) table.modulus = Numbers{0, 4, 7, 30, 64, 2500}[random() % 6];
  if (random() % 3 != 0)
    table.every = 1 + (range.last - range.first) / (1 + random() % (table.modulus > 100 ? 100 : 3000));
  EXPECT_TRUE(has_right_rows(engine, range, members, filter, table))
      << "every " << table.every << " mod " << table.modulus << " sums " << table.sums;
  expect_right_gaps(engine, range, primes, random() % 60);
}

TEST(Questions, RandomOnesMatchBruteForce) {
  std::mt19937_64 random(3);
  for (unsigned round = 0; round < 200 && !HasFailure(); ++round) {
    const Algorithm algorithm = round % 5 == 0   ? Algorithm::test
                                : round % 7 == 0 ? Algorithm::trial
                                                 : Algorithm::sieve;
    const unsigned most_bits = algorithm == Algorithm::test ? 64 : algorithm == Algorithm::trial ? 24 : 46;
    const Range range = random_range(random, 1 + static_cast<unsigned>(random() % most_bits),
                                     algorithm == Algorithm::sieve ? 2'000'000 : 100'000);
    SCOPED_TRACE(testing::Message() << "round " << round << ", " << range);
    expect_right_answers(engine(algorithm, round % 2 == 0), range, random);
  }
}

TEST(Questions, AtBothEndsOfThe64BitRange) {
  std::mt19937_64 random(4);
  for (uint64_t round = 0; round < 40 && !HasFailure(); ++round) {
    SCOPED_TRACE(round);
    expect_right_answers(engine(), {round % 8, 8 + 3 * round}, random);
    expect_right_answers(engine(Algorithm::test), {kTop - 97 * round, kTop - round % 2}, random);
  }
}

TEST(Questions, AcrossManyChunksAndWindows) {
  std::mt19937_64 random(5);
  const Range range{3, 140'000'000};
  expect_right_answers(engine(Algorithm::sieve, true), range, random);
  const Table table{.every = 50'000'017, .modulus = 1'000'003};
  EXPECT_TRUE(has_right_rows(engine(), range, oracle_primes(range), {}, table));
}

TEST(Questions, ClassesAndStepsOfWideWindows) {
  // Wide enough for whole words to fall in one interval, and for classes to repeat within a plane.
  const Range range{999'999'000'000, 1'000'030'000'000};
  const Numbers primes = oracle_primes(range);
  Options verifying = options_for(Algorithm::sieve);
  verifying.verify = true;
  Engine with_sums(verifying);
  for (const Table& table :
       {Table{.modulus = 17}, Table{.modulus = 3}, Table{.modulus = 128}, Table{.modulus = 2304},
        Table{.every = 1'000'000}, Table{.sums = true, .every = 30'721},
        Table{.every = 100'003, .modulus = 12}, Table{.every = 960}}) {
    const std::vector<TableRowOf<Integer>> expected =
        oracle_rows({range.first, range.last}, primes, {}, table);
    for (Engine* each : {&engine(), &engine(Algorithm::sieve, true), &with_sums})
      EXPECT_TRUE(as_integers(rows_of(*each, range, {}, table)) == expected)
          << table.every << " " << table.modulus;
  }
}

// The host counts these in whole words, which hold 240 numbers.
TEST(Questions, ClassesThatDivideAWord) {
  std::mt19937_64 random(4);
  Engine host({.device = "host", .threads = 3});
  const auto expect_right = [&](Range range, const Numbers& primes, uint64_t step, uint64_t modulus) {
    EXPECT_TRUE(has_right_rows(host, range, primes, {}, {.every = step, .modulus = modulus}))
        << range << " every " << step << " mod " << modulus;
  };
  for (const uint64_t modulus : Numbers{0, 2, 3, 4, 5, 6, 8, 10, 12, 15, 16, 20, 24, 30, 40, 240}) {
    for (const uint64_t step : Numbers{0, 1, 2, 7, 239, 240, 241, 1000}) {
      const uint64_t first = random() % 9;
      const uint64_t high = random() >> (1 + random() % 40);
      for (const Range range : {Range{first, first + random() % 8}, Range{first, 2000},
                                Range{high, high + 3000}, Range{UINT64_MAX - 1000, UINT64_MAX}})
        expect_right(range, oracle_primes(range), step, modulus);
    }
  }
  const Range many_windows{5, 70'000'000};
  const Numbers primes = oracle_primes(many_windows);
  for (const uint64_t modulus : Numbers{0, 16}) expect_right(many_windows, primes, 9'001, modulus);
}

TEST(Questions, RunningTotalsAtPowers) {
  std::mt19937_64 random(6);
  for (unsigned round = 0; round < 40 && !HasFailure(); ++round) {
    const Range range = random_range(random, 1 + round % 12, 300'000);
    const Filter filter = random_filter(random);
    Table table;
    table.sums = filter.members() == 1 && random() % 2 == 0;
    if (!table.sums && !filter.residue_class) table.modulus = Numbers{0, 4, 7}[random() % 3];
    table.powers = Numbers{2, 3, 5, 10, 1000}[random() % 5];
    EXPECT_TRUE(has_right_rows(engine(), range, oracle_matches(oracle_primes(range), filter), filter, table))
        << "round " << round << ", " << range;
  }
  const Range top{kTop - 1000, kTop};
  EXPECT_TRUE(has_right_rows(engine(Algorithm::test), top, oracle_primes(top), {}, {.powers = 2}));
  expect_error(ErrorKind::invalid_argument, "at least 2", [] {
    rows_of(engine(), {0, 9}, {}, {.powers = 1});
  });
  expect_error(ErrorKind::invalid_argument, "not both", [] {
    rows_of(engine(), {0, 9}, {}, {.every = 2, .powers = 2});
  });
}

// A device then takes its large wheel, whose rows hold several intervals or a part of one.
TEST(Questions, TablesWithLongSteps) {
  const Range range{77, on_gpu() ? 200'000'000'000U : 7'000'000'000U};
  for (const uint64_t step : {uint64_t{1} << 24U, uint64_t{900'000'011}, uint64_t{5'000'000'000}}) {
    const std::vector<TableRow> twins = rows_of(engine(), range, {.tuplets = 2}, {.every = step});
    const std::vector<TableRow> classes = rows_of(engine(), range, {}, {.every = step, .modulus = 4});
    const std::vector<TableRow> sums = rows_of(engine(), range, {}, {.sums = true, .every = step});
    ASSERT_EQ(twins.size(), range.last / step + (range.last % step != 0 ? 1 : 0));
    // The oracle counts the last whole interval, and Gourdon's algorithm gives the totals up to it.
    const size_t row = twins.size() - 2;
    const uint64_t end = (row + 1) * step;
    EXPECT_EQ(twins[row].value.low - (row == 0 ? 0 : twins[row - 1].value.low),
              primesieve::count_twins(std::max(range.first + 1, end - step) - 1, end))
        << step;
    Engine& gourdon = engine(Algorithm::gourdon);
    EXPECT_EQ(to_string(sums[row].value), to_string(gourdon.sum({range.first, end}))) << step;
    EXPECT_EQ(classes[2 * row + 1].value.low, gourdon.count({range.first, end}, {.residue_class = {{4, 3}}}))
        << step;
  }
}

TEST(Questions, TablesByGourdonsAlgorithm) {
  Engine& gourdon = engine(Algorithm::gourdon);
  for (const Range range : {Range{0, 3'000'000}, Range{1'000'000, 2'900'001}, Range{3, 400}, Range{0, 0}}) {
    const Numbers primes = oracle_primes(range);
    const Table table{.every = range.last > 1000 ? 250'000U : 30U};
    EXPECT_TRUE(has_right_rows(gourdon, range, primes, {}, table)) << range;
    EXPECT_TRUE(has_right_rows(gourdon, range, primes, {}, {.powers = 7})) << range;
  }
  const std::vector<TableRow> rows =
      rows_of(engine(Algorithm::automatic), {0, 2'000'000'000'000}, {}, {.every = 1'000'000'000'000});
  ASSERT_EQ(rows.size(), 2U);
  EXPECT_EQ(rows[0].value.low, 37607912018U);
  EXPECT_EQ(engine(Algorithm::automatic).last_run().algorithm, Algorithm::gourdon);
}

TEST(Questions, LinesOfAnyLayout) {
  const std::vector<std::pair<Filter, LineLayout>> cases = {
      {{}, {{",\n\""}, "\""}},
      {{}, {{" "}, "\n", true}},
      {{.tuplets = 3}, {{"{\"p1\":", "<sixteen bytes1>", "\n"}, "}"}},
      {{.pattern = {0, 9000}}, {{":", "-"}, "\r\n", true}},
      {{.pattern = {0, 9000}}, {{"", ","}, "\n"}}};
  for (const Range range : {Range{0, 1'200'000}, Range{9'999'950'000, 10'000'050'000}}) {
    for (const auto& [filter, layout] : cases) {
      const Numbers members = oracle_matches(oracle_primes(range), filter);
      const size_t size = filter.members();
      for (const uint64_t limit : {kNoLimit, uint64_t{members.size() / size * 2 / 3}}) {
        std::string expected;
        for (size_t i = 0; i < members.size() && i / size < limit; ++i) {
          if (i % size == 0 && layout.numbered) expected += std::to_string(i / size + 1);
          expected += layout.before_members[i % size] + std::to_string(members[i]);
          if (i % size + 1 == size) expected += layout.after;
        }
        std::string text;
        engine(Algorithm::sieve, true)
            .list_lines(
                range, layout, [&](std::string_view lines) { text += lines; }, filter, limit);
        EXPECT_TRUE(text == expected) << range << layout.before_members.back();
      }
    }
  }
  for (const LineLayout& bad : {LineLayout{{"1:"}}, LineLayout{{""}, ""}, LineLayout{{""}, "\n", true},
                                LineLayout{{std::string(17, '-')}}, LineLayout{{"", " "}}}) {
    expect_error(ErrorKind::invalid_argument, "layout", [&] {
      engine().list_lines({0, 9}, bad, [](std::string_view) {});
    });
  }
}

TEST(Questions, MembersBeyondTheSievedOnesAreTested) {
  const Range range{30'000'000'000, 30'100'000'000};
  const Numbers primes = oracle_primes(range);
  for (const size_t members : {9U, 20U, 256U}) {
    Filter filter;
    for (size_t i = 0; i < members; ++i) filter.pattern.push_back(primes[5000 + i] - primes[5000]);
    // The last member moves to a composite that no wheel rules out.
    Filter near_miss = filter;
    do near_miss.pattern.back() += 30030;
    while (oracle_is_prime(primes[5000] + near_miss.pattern.back()));
    for (const Filter& each : {filter, near_miss}) {
      const Numbers expected = oracle_matches(primes, each);
      EXPECT_EQ(engine(Algorithm::sieve, true).count(range, each), expected.size() / members);
      EXPECT_EQ(engine().primes(range, each), expected);
    }
  }
}

TEST(Questions, KnownValues) {
  for (Engine* each : {&engine(), &engine(Algorithm::sieve, true)}) {
    const Range billion{0, 1'000'000'000};
    for (const auto& [size, count] :
         std::map<unsigned, uint64_t>{{2, 3424506}, {3, 759256}, {4, 28388}, {5, 7221}, {6, 317}}) {
      EXPECT_EQ(each->count(billion, {.tuplets = size}), count);
    }
    EXPECT_EQ(to_string(each->sum(billion)), "24739512092254535");
    const std::vector<TableRow> classes = rows_of(*each, billion, {}, {.every = 1U << 29U, .modulus = 4});
    ASSERT_EQ(classes.size(), 6U);
    EXPECT_EQ(classes[3].value.low, 25423491U);
    EXPECT_EQ(classes[5].value.low, 25424042U);
    EXPECT_EQ(each->count(billion, {.residue_class = {{4, 3}}}), 25424042U);
  }
  EXPECT_EQ(engine().count({0, 30}, {.tuplets = 2}), 4U);
  EXPECT_EQ(engine().count({5, 6}, {.tuplets = 2}), 0U);
  EXPECT_EQ(engine().record_gaps({0, 1'000'000'000}).back(), (Gap{436273009, 436273009 + 282}));
  EXPECT_EQ(engine().record_gaps({1693182317746371, 1693182319746371}).back(),
            (Gap{1693182318746371, 1693182318746371 + 1132}));
  EXPECT_EQ(gaps_of(engine(Algorithm::test), {18361375334786046697U, 18361375334788046697U}, 1000),
            (std::vector<Gap>{{18361375334787046697U, 18361375334787046697U + 1550}}));
}

TEST(Questions, SelectionsThatCanHardlyMatchEndAtOnce) {
  EXPECT_EQ(engine().primes({0, kTop}, {.pattern = {0, 2, 4}}), (Numbers{3, 5, 7}));
  EXPECT_EQ(engine().primes({0, kTop}, {.residue_class = {{2018, 1009}}}), Numbers{1009});
  for (const uint64_t residue : Numbers{0, 1, 200'000'000'000'001}) {
    const Filter beyond_the_range{.residue_class = {{13'082'761'331'670'030, residue}}};
    EXPECT_EQ(engine().count({0, 100'000'000'000'000}, beyond_the_range), 0U);
    EXPECT_EQ(engine().primes({0, 100'000'000'000'000}, beyond_the_range), Numbers());
  }
  Engine automatic({.device = "auto"});
  const uint64_t modulus = 1'000'000'000'000'000'000;
  Numbers expected;
  for (uint64_t turn = 0; turn <= 18; ++turn) {
    if (oracle_is_prime(turn * modulus + 3)) expected.push_back(turn * modulus + 3);
  }
  EXPECT_EQ(automatic.primes({0, kTop}, {.residue_class = {{modulus, 3}}}), expected);
}

TEST(Questions, LongPattern) {
  const Numbers members = oracle_primes({1'000'003, 1'001'200});
  Filter filter;
  for (const uint64_t member : members) filter.pattern.push_back(member - members.front());
  ASSERT_GE(members.size(), 32U);
  EXPECT_EQ(engine().primes({0, 2'000'000}, filter), members);
}

TEST(Questions, VerifyingChangesNoAnswer) {
  std::mt19937_64 random(6);
  for (const Algorithm algorithm : {Algorithm::sieve, Algorithm::test, Algorithm::trial}) {
    Options options = options_for(algorithm);
    options.verify = true;
    Engine verifying(options);
    for (const unsigned bits : {3U, 22U, algorithm == Algorithm::trial ? 26U : 50U}) {
      expect_right_answers(verifying,
                           random_range(random, bits, algorithm == Algorithm::sieve ? 30'000'000 : 300'000),
                           random);
    }
  }
}

TEST(Questions, NonsenseIsRefused) {
  const auto refused = [](const std::string& words, Range range, const Filter& filter,
                          const Table& table = {}) {
    expect_error(ErrorKind::invalid_argument, words, [&] { rows_of(engine(), range, filter, table); });
  };
  refused("smaller number first", {100, 10}, {});
  refused("starts at 0", {0, 9}, {.pattern = {2, 4}});
  refused("ascending", {0, 9}, {.pattern = {0, 6, 2}});
  refused("repeats", {0, 9}, {.pattern = {0, 2, 2}});
  refused("none above", {0, 9}, {.pattern = {0, 1'000'002}});
  refused("2 to 21", {0, 9}, {.tuplets = 22});
  refused("not both", {0, 9}, {.tuplets = 2, .pattern = {0, 2}});
  refused("below the modulus", {0, 9}, {.residue_class = {{4, 5}}});
  refused("single primes", {0, 9}, {.tuplets = 2}, {.sums = true});
  refused("at most", {0, 9}, {}, {.modulus = kTop});
}

}  // namespace
}  // namespace gpuprimes::test
