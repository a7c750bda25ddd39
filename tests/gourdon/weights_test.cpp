// Whole sums and classes against the sieve, wide answers against published values, and the limits.
#include <filesystem>

#include "gourdon/samples.hpp"

namespace gpuprimes::gourdon {
namespace {

using test::engine;
using test::Numbers;

struct Asked {
  Filter filter{};
  Table table{};
};

Asked asked_for(const Weight& weight) {
  Asked asked{.table = {.sums = weight.sums, .modulus = weight.every_class ? weight.modulus : 0}};
  if (weight.modulus != 1 && !weight.every_class)
    asked.filter.residue_class = {weight.modulus, weight.residue};
  return asked;
}

using Rows = std::vector<std::tuple<uint64_t, uint64_t, std::string>>;

// The number of primes comes last.
Rows rows_by(Engine& answering, Range range, const Asked& asked) {
  Rows rows;
  answering.tabulate(range, asked.filter, asked.table, [&](std::span<const TableRow> more) {
    for (const TableRow& row : more) rows.emplace_back(row.x, row.residue, to_string(row.value));
  });
  rows.emplace_back(answering.last_run().found, 0, "");
  return rows;
}

void expect_as_sieved(Range range, const Asked& asked, Algorithm algorithm = Algorithm::gourdon) {
  static Engine sieve({.device = "host", .algorithm = Algorithm::sieve});
  ASSERT_EQ(rows_by(engine(algorithm), range, asked), rows_by(sieve, range, asked)) << range;
}

TEST(Weights, EveryXUpTo2000) {
  std::mt19937_64 random(1);
  for (unsigned x = 0; x <= 2000; ++x) {
    // A device takes milliseconds for each, and many classes take the host as long.
    for (unsigned kind = 0; kind < 4; ++kind) {
      if (kind == 3 ? x % 16 == 0 : test::on_host() || x % 3 == kind)
        expect_as_sieved({0, x}, asked_for(random_weight(random, kind)));
    }
  }
  EXPECT_EQ(engine(Algorithm::gourdon).last_run().algorithm, Algorithm::gourdon);
}

TEST(Weights, RandomRangesAndTables) {
  std::mt19937_64 random(2);
  for (unsigned i = 0; i < 48; ++i) {
    const uint64_t last = 1000 + (random() >> (full_size() ? 28 : 34) >> random() % 12);
    Asked asked = asked_for(random_weight(random, i));
    if (i % 3 == 0) asked.table.every = last / (1 + random() % 4) + random() % 3;
    expect_as_sieved({i % 5 < 2 ? 0 : random() % last >> random() % 20, last}, asked,
                     i % 7 < 2 ? Algorithm::automatic : Algorithm::gourdon);
  }
}

TEST(Weights, EveryModulusAndItsOwnPrimes) {
  if (!test::on_host()) GTEST_SKIP() << "the host adds those primes";
  for (uint64_t modulus = 1; modulus <= kLargestModulus; ++modulus) {
    if (!takes_modulus(modulus)) continue;
    for (const Range range : {Range{0, 20'000}, Range{3, 7000}}) {
      expect_as_sieved(range, {.table = {.modulus = modulus}});
      for (const uint64_t residue : Numbers{0, 1, 2, 3, modulus - 1})
        expect_as_sieved(range, {{.residue_class = {{modulus, residue % modulus}}}, {.sums = true}});
    }
  }
}

TEST(Weights, TheLargestModuli) {
  for (uint64_t modulus = kLargestModulus + 1; modulus <= 2 * kMostClasses * kMostClasses; ++modulus)
    ASSERT_GT(classes_modulo(modulus), kMostClasses) << modulus;
  for (const uint64_t modulus : {uint64_t{210}, uint64_t{255}, kLargestModulus})
    expect_as_sieved({0, 300'000'007}, {.table = {.modulus = modulus}});
}

TEST(Weights, AutoPicksByWidth) {
  Engine& automatic = engine(Algorithm::automatic);
  // OEIS A046731.
  EXPECT_EQ(to_string(automatic.sum({0, 10'000'000'000'000})), "1699246443377779418889494");
  EXPECT_EQ(automatic.last_run().algorithm, Algorithm::gourdon);
  EXPECT_EQ(automatic.last_run().found, 346'065'536'839);
  expect_as_sieved({10'000'000'000'000, 10'000'001'000'000}, {.table = {.sums = true}}, Algorithm::automatic);
  EXPECT_NE(automatic.last_run().algorithm, Algorithm::gourdon);
}

TEST(Weights, ResumeAndVerify) {
  const std::filesystem::path file =
      testing::TempDir() + "gpuprimes-weights-" + std::to_string(std::random_device()());
  const Range range{100'000'000'000, test::on_gpu() ? 1'000'000'000'000'000U : 2'000'000'000'000U};
  const Asked asked{.table = {.sums = true}};
  std::vector<double> shares;
  Rows rows;
  for (int runs = 0; rows.empty(); ++runs) {
    Checkpoint checkpoint(file, 0.0, {});
    Options options = test::options_for(Algorithm::gourdon);
    options.verify = true;
    options.checkpoint = &checkpoint;
    options.on_progress = [&, resumed_at = shares.empty() ? 0 : shares.back()](const Progress& progress) {
      if (progress.done / progress.total < resumed_at + 0.15) return true;
      shares.push_back(progress.done / progress.total);
      return false;
    };
    try {
      Engine resumed(options);
      rows = rows_by(resumed, range, asked);
      checkpoint.remove();
    } catch (const Error& error) {
      ASSERT_TRUE(error.kind() == ErrorKind::cancelled && runs < 7) << error.what();
    }
  }
  EXPECT_GE(shares.size(), 2U);
  EXPECT_EQ(rows, rows_by(engine(Algorithm::gourdon), range, asked));
}

TEST(Limits, AreNamedAtOnce) {
  Engine& automatic = engine(Algorithm::automatic);
  const auto from_zero = [](u128 last) { return IntegerRange{0, Integer(last)}; };
  const auto expect_refused = [](const std::string& words, const auto& ask) {
    test::expect_error(ErrorKind::invalid_argument, words, ask);
  };
  expect_refused("up to 1e27", [&] { return automatic.count(from_zero(ten_to(27) + 1)); });
  expect_refused("up to 1e22", [&] { return automatic.sum(from_zero(ten_to(22) + 1)); });
  expect_refused("up to 1e22", [&] {
    return automatic.count(from_zero(ten_to(23)), {.residue_class = {{4, 1}}});
  });
  expect_refused("2^64 wide", [&] {
    return automatic.count(from_zero(ten_to(25)), {.residue_class = {{131, 1}}});
  });
  expect_refused("beyond 1e27", [&] { return automatic.nth(Integer(ten_to(26))); });
  expect_refused("at most 128", [&] {
    return engine(Algorithm::gourdon).count({0, 1000}, {.residue_class = {{131, 1}}});
  });
  if (test::on_host()) return;
  Options options = test::options_for(Algorithm::automatic);
  options.max_memory = 64 * kMiB;
  Engine limited(options);
  expect_refused("MiB of memory", [&] { return limited.count(from_zero(ten_to(26))); });
}

// B's stage is taken as done, so that the run is left waiting for tables of several gigabytes.
TEST(Tables, ReportProgressAndStop) {
  const Parameters parameters(ten_to(24), 1'000'000'000, 4'000'000'000);
  std::vector<double> shares;
  const auto wait = [&](std::string_view name, Portion /*portion*/, double share) {
    EXPECT_EQ(name, "tables");
    shares.push_back(share);
    if (share > 0.005) throw Error(ErrorKind::cancelled, "enough");
  };
  const auto skip = [](std::string_view name, Portion /*portion*/, const Term& /*term*/,
                       Consumer& /*consumer*/) { EXPECT_EQ(name, "B"); };
  test::expect_error(ErrorKind::cancelled, "enough", [&] {
    return add_up_terms(std::make_shared<SharedTables>(parameters, 2), 2, true, {skip, wait});
  });
  EXPECT_LT(shares.back(), 0.9);
  EXPECT_TRUE(std::ranges::is_sorted(shares));
}

TEST(Wide, PublishedValues) {
  if (!full_size()) GTEST_SKIP() << "set GPUPRIMES_FULL_SIZE=1";
  Engine& automatic = engine(Algorithm::automatic);
  const auto to = [](u128 last) { return IntegerRange{0, Integer(last)}; };
  // OEIS A006880, A007053, A006988, A046731 and A091098.
  EXPECT_EQ(to_string(automatic.count(to(ten_to(21)))), "21127269486018731928");
  EXPECT_EQ(to_string(automatic.count({Integer(u128{1} << 65U), Integer(ten_to(20))})),
            "1382916457094311628");
  EXPECT_EQ(to_string(automatic.nth(Integer(ten_to(18))).value()), "44211790234832169331");
  EXPECT_EQ(
      to_string(automatic.nth(Integer(ten_to(19) - 2'220'819'602'560'918'840), Integer(ten_to(20))).value()),
      "465675465116607065549");
  EXPECT_EQ(to_string(automatic.sum(to(ten_to(20)))), "109778913483063648128485839045703833541");
  EXPECT_EQ(to_string(automatic.count(to(ten_to(20)), {.residue_class = {{4, 1}}})), "1110409801150582707");
}

}  // namespace
}  // namespace gpuprimes::gourdon
