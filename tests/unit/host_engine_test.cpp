// The host's tuned code, in every variant that this processor can run.
#include <numeric>
#include <set>

#include "core/instruction_sets.hpp"
#include "device/fixtures.hpp"
#include "math/arithmetic/division.hpp"
#include "math/factoring/factoring.hpp"
#include "math/primality/primality.hpp"
#include "sieve/host/host_sources.hpp"
#include "sieve/host/tuned_sieve.hpp"

namespace gpuprimes::test {
namespace {

// So small that short ranges have several blocks, planes and segments, and every kind of sieving prime.
constexpr CacheFit kTinyFit{1024, 4096};

class EachInstructionSet : public testing::TestWithParam<InstructionSet> {
  void SetUp() override { use_instruction_set(GetParam()); }
  void TearDown() override { use_instruction_set(usable_instruction_sets().back()); }
};

std::string name_of(const testing::TestParamInfo<InstructionSet>& set) {
  return std::array{"baseline", "avx2", "avx512"}.at(static_cast<size_t>(set.param));
}
INSTANTIATE_TEST_SUITE_P(Host, EachInstructionSet, testing::ValuesIn(usable_instruction_sets()), name_of);

Numbers primes_in(const PrimeBitmap& bitmap) {
  Numbers primes;
  bitmap.for_each(bitmap.range(), [&](uint64_t prime) { primes.push_back(prime); });
  return primes;
}

Filter random_filter(std::mt19937_64& random) {
  Filter filter;
  if (random() % 3 == 0) {
    filter.tuplets = 2 + static_cast<unsigned>(random() % 5);
  } else if (random() % 2 == 0) {
    filter.pattern = {0};
    while (filter.pattern.size() < 2 + random() % 3)
      filter.pattern.push_back(filter.pattern.back() + 2 + 2 * (random() % 150'000 >> random() % 18));
  }
  if (random() % 2 == 0) {
    const uint64_t modulus = 2 + (random() % 3000 >> random() % 10);
    filter.residue_class = {modulus, (random() | 1U) % modulus};
  }
  return filter;
}

TEST_P(EachInstructionSet, SievesRandomRanges) {
  std::mt19937_64 random(1);
  std::array sieves{TunedSieve(1, kTinyFit), TunedSieve(3, kTinyFit), TunedSieve()};
  PrimeBitmap bitmap;
  for (unsigned bits = 1; bits <= 44; ++bits) {
    for (TunedSieve& sieve : sieves) {
      const Range range = random_range(random, bits, 2'000'000);
      sieve.fill(bitmap, range, [] {});
      const Numbers expected = oracle_primes(range);
      ASSERT_TRUE(primes_in(bitmap) == expected) << range;
      ASSERT_EQ(bitmap.count(range), expected.size()) << range;
    }
  }
}

TEST_P(EachInstructionSet, PlanesAreAimedExactlyWhereDoublesEnd) {
  PlaneSieve sieve(kTinyFit);
  std::vector<PlaneSieve::Run> plane(1 + PlaneSieve::kSpareRuns);
  for (const uint64_t turn : {kFirstInexact - 1, kFirstInexact, 16 * kFirstInexact + 1}) {
    sieve.aim(kWheel, turn, 3000);
    sieve.sieve(std::span(plane).first(1), 7, std::array{0U});
    for (uint32_t bit = 0; bit < 8 * PlaneSieve::kRunBytes; ++bit) {
      const auto divides_it = [&](uint32_t prime) { return ((turn + bit) * kWheel + 7) % prime == 0; };
      const bool is_marked = (plane[0].words[bit / 32] >> bit % 32 & 1U) != 0;
      ASSERT_EQ(is_marked, std::ranges::any_of(sieve.primes(), divides_it)) << turn << " + " << bit;
    }
  }
}

TEST_P(EachInstructionSet, ThreadsEmptyFullBucketsIntoOneBitmap) {
  const Range range{10'000'000'000'019, 10'000'020'000'000};
  PrimeBitmap bitmap;
  TunedSieve(3, kTinyFit).fill(bitmap, range, [] {});
  EXPECT_EQ(bitmap.count(range), primesieve::count_primes(range.first, range.last));
}

TEST_P(EachInstructionSet, BucketsReachTheVeryTop) {
  const std::vector<uint32_t> primes = {65537, 65539, 1000003, 16777259, 2147483659, 4294967279, 4294967291};
  for (const uint64_t last : {kTop, uint64_t{4294967291} * 4294967291, uint64_t{65537} * 65539}) {
    const Range range{last - 9'000'000, last};
    PrimeBitmap bitmap;
    bitmap.cover(range);
    std::memset(bitmap.bytes(), 0xff, bitmap.size());
    const uint64_t candidates = bitmap.count(range);
    BucketSieve::Target target(bitmap, 0);
    BucketSieve buckets;
    buckets.begin(target);
    buckets.cross_off(primes);
    buckets.finish();
    std::set<uint64_t> multiples;
    for (const uint64_t p : primes) {
      for (uint64_t cofactor = std::max(divide_up(range.first, p), p); cofactor <= last / p; ++cofactor) {
        if (std::gcd(cofactor, uint64_t{2310}) == 1) multiples.insert(cofactor * p);
      }
    }
    EXPECT_EQ(bitmap.count(range), candidates - multiples.size()) << range;
    for (const uint64_t multiple : multiples) ASSERT_FALSE(bitmap.contains(multiple)) << multiple;
  }
}

TEST_P(EachInstructionSet, ListsBlocksOfPrimesUpTo2To32) {
  TunedSieve sieve(1, kTinyFit);
  for (const Range range :
       {Range{0, 1'200'000}, Range{3, 4}, Range{24, 28}, Range{kMax32 - 700'000, kMax32}}) {
    Numbers listed;
    sieve.for_each_prime_block(range, [&](std::span<const uint32_t> block) {
      listed.insert(listed.end(), block.begin(), block.end());
    });
    EXPECT_TRUE(listed == oracle_primes(range)) << range;
  }
}

TEST_P(EachInstructionSet, CountsRandomSelectionsOnEveryWheel) {
  std::mt19937_64 random(2);
  PlaneCounter counter(kTinyFit);
  uint64_t all_matches = 0;
  for (unsigned round = 0; round < 100; ++round) {
    const Filter filter = random_filter(random);
    const ResidueClass wanted = filter.residue_class.value_or(ResidueClass{});
    const Selection selection{patterns_of(filter), wanted.modulus.to_word(), wanted.residue.to_word()};
    const Range starts = random_range(random, 22 + round % 10, 3'000'000);
    const uint64_t wheel = std::lcm(std::array{30U, 210U, 2310U}.at(round % 3), selection.modulus);
    if (wheel > 100'000 || !PlaneCounter::can_count(selection, starts, checked_u32(wheel))) continue;
    const uint64_t expected =
        oracle_matches(oracle_primes({starts.first, starts.last + selection.reach()}), filter).size() /
        selection.members();
    ASSERT_EQ(counter.count(selection, starts, checked_u32(wheel), [] {}), expected)
        << round << ": " << starts;
    all_matches += expected;
  }
  EXPECT_GT(all_matches, 100'000U);
}

// The first chunk takes a bitmap with only the planes that matter, and the others are counted by planes.
TEST_P(EachInstructionSet, AnEngineCountsAndListsRandomSelections) {
  std::mt19937_64 random(3);
  Engine host({.device = "host", .algorithm = Algorithm::sieve, .threads = 3});
  const Numbers primes = oracle_primes({0, 5'000'000});
  for (unsigned round = 0; round < 12; ++round) {
    const Filter filter = random_filter(random);
    const Numbers expected = oracle_matches(primes, filter);
    ASSERT_TRUE(host.primes({0, 5'000'000}, filter) == expected) << round;
    ASSERT_EQ(host.count({0, 5'000'000}, filter), expected.size() / filter.members()) << round;
  }
}

TEST_P(EachInstructionSet, CountsByGourdon) {
  Engine host({.device = "host", .algorithm = Algorithm::gourdon, .verify = true});
  EXPECT_EQ(host.count({0, 99'999}), 9592U);
  EXPECT_EQ(host.count({0, 100'000'000'000}), 4118054813U);
}

TEST_P(EachInstructionSet, TestsAndFactorsSmallNumbers) {
  // Strong pseudoprimes to base 2, of which the last also passes 7 and 61, and squares at the end of the
  // table.
  Numbers numbers = {1194649,    12327121,    25326001,    3215031751, 4294901761,
                     4759123141, 4211 * 4211, 4217 * 4217, 4201 * 4211};
  std::mt19937_64 random(4);
  for (uint64_t i = 1; i < 3000; ++i)
    numbers.insert(numbers.end(), {i, kMax32 - 1500 + i, random() >> (28 + i % 16)});
  for (const uint64_t n : numbers) {
    std::vector<uint64_t> factors;
    append_factors(n, factors);
    ASSERT_EQ(std::accumulate(factors.begin(), factors.end(), uint64_t{1}, std::multiplies()), n);
    ASSERT_TRUE(std::ranges::is_sorted(factors) && std::ranges::all_of(factors, oracle_is_prime)) << n;
    ASSERT_EQ(is_prime(n), oracle_is_prime(n)) << n;
  }
}

TEST(Host, DividesExactlyBesideEveryMultiple) {
  std::mt19937_64 random(5);
  for (unsigned round = 0; round < 100'000; ++round) {
    const uint64_t divisor = std::max<uint64_t>(random() >> random() % 64, 1);
    const uint64_t multiple = (random() >> round % 3 * random() % 64) / divisor * divisor;
    for (const uint64_t n : {multiple - 1, multiple, multiple + 1}) {
      ASSERT_EQ(Dividend(n).over(divisor), n / divisor);
      ASSERT_EQ(Modulus(divisor).residue_of(n), n % divisor);
    }
  }
}

TEST(Host, WindowsStayWithinTheThreadsAndTheMemory) {
  std::mt19937_64 random(6);
  for (unsigned round = 0; round < 2000; ++round) {
    const Range range = random_range(random, 1 + round % 64, uint64_t{1} << random() % 64);
    const uint64_t threads = 1 + random() % 32;
    const HostWindows windows(range, threads, threads);
    const uint64_t lanes = std::min(threads, divide_up(width(range), windows.at(range.first)));
    ASSERT_LE(lanes * windows.threads_each, threads) << range;
    ASSERT_LE(lanes * windows.at(range.last) / kWheel, 1024 * kMiB) << range;
  }
}

}  // namespace
}  // namespace gpuprimes::test
