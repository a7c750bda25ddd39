// Factoring from 2^128 on. Most numbers are made of GMP's primes, and the others' factors are PARI/GP's.
#include <cmath>
#include <set>

#include "gpuprimes/numbers.hpp"

#include "oracle.hpp"

namespace gpuprimes::test {
namespace {

Integer prime_of_bits(std::mt19937_64& random, size_t bits) {
  mpz_class prime = to_gmp(random_of_bits(random, bits));
  mpz_nextprime(prime.get_mpz_t(), prime.get_mpz_t());
  return from_gmp(prime);
}

Integer product_of(const Integers& factors) {
  Integer product = 1;
  for (const Integer& one : factors) product = product * one;
  return product;
}

Integers sorted(Integers numbers) {
  std::ranges::sort(numbers);
  return numbers;
}

std::vector<Factoring> attempts_of(Engine& by, const Integers& numbers, double most_seconds) {
  std::vector<Factoring> all;
  by.try_to_factor(
      numbers, [&](std::span<const Factoring> block) { all.insert(all.end(), block.begin(), block.end()); },
      most_seconds);
  return all;
}

void expect_factors(Engine& by, const std::vector<Integers>& expected) {
  Integers numbers;
  for (const Integers& primes : expected) numbers.push_back(product_of(primes));
  const FactorizationsOf<Integer> found = by.factor(numbers);
  ASSERT_EQ(found.size(), numbers.size());
  EXPECT_EQ(by.last_run().found, numbers.size());
  for (size_t index = 0; index < numbers.size(); ++index)
    EXPECT_EQ(Integers(found[index].begin(), found[index].end()), sorted(expected[index])) << numbers[index];
}

// No method would split it in a lifetime.
const Integer& hopeless() {
  static const Integer number = (two_to(521) - 1) * (two_to(607) - 1);
  return number;
}

TEST(BigFactors, KnownOnesAreFound) {
  Engine& by = big_engine();
  EXPECT_EQ(by.factor(Integers{two_to(256) + 1})[0].front(), 1'238'926'361'552'897);
  EXPECT_TRUE(by.last_run().is_probable);
  EXPECT_EQ(by.factor(Integers{two_to(137) - 1})[0].front(), Integer("32032215596496435569"));
  EXPECT_FALSE(by.last_run().is_probable);
  EXPECT_EQ(by.factor(Integers{two_to(360) - 1})[0].size(), 32U);
  EXPECT_EQ(by.factor(Integers{two_to(kMostBits - 1)})[0].size(), kMostBits - 1);
  // A later number leaves the verdict of an earlier one standing.
  EXPECT_EQ(by.factor(Integers{two_to(127) - 1, two_to(200)}).size(), 2U);
  EXPECT_TRUE(by.last_run().is_probable);
}

TEST(BigFactors, RandomProductsComeApartInOrder) {
  std::mt19937_64 random(32);
  std::vector<Integers> expected(150);
  for (Integers& primes : expected) {
    for (uint64_t left = random() % 7; left != 0; --left)
      primes.insert(primes.end(), random() % 4 == 0 ? 2 + random() % 3 : 1,
                    prime_of_bits(random, 2 + random() % 38));
    if (random() % 3 != 0)
      primes.insert(primes.end(), 1 + random() % 2, prime_of_bits(random, 40 + random() % 400));
  }
  expect_factors(big_engine(), expected);
  Engine checking({.device = device_under_test(), .threads = 3, .verify = true});
  expect_factors(checking, {expected.begin(), expected.begin() + 40});
  for (const Integers& primes : std::span(expected).last(20))
    EXPECT_EQ(factor(product_of(primes)), sorted(primes));
}

// Every curve meets all these primes at once, and the numbers are too long to sieve.
TEST(BigFactors, ProductsOfManySmallPrimesComeApart) {
  std::mt19937_64 random(34);
  std::vector<Integers> expected;
  for (const size_t bits : {13U, 14U, 15U, 15U, 16U, 18U, 22U}) {
    Integers& primes = expected.emplace_back();
    while (primes.size() < 1100 / bits) primes.push_back(prime_of_bits(random, bits));
  }
  expected.push_back({4099});
  while (expected.back().back() < 4397) expected.back().push_back(next_prime(expected.back().back()));
  for (const Integers& primes : expected)
    ASSERT_EQ(attempts_of(big_engine(), {product_of(primes)}, 100).front().primes, sorted(primes));
  expect_factors(big_engine(), expected);
}

TEST(BigFactors, PrimesThatLieCloseComeApartAtOnce) {
  for (const size_t bits : {200U, 1024U}) {
    const Integers primes{next_prime(two_to(bits)), next_prime(two_to(bits) + two_to(bits / 2))};
    EXPECT_EQ(attempts_of(big_engine(), {product_of(primes)}, 20).front().primes, primes);
  }
}

TEST(BigFactors, AResultMayHoldItsOwnQuestion) {
  Factorizations words = big_engine().factor(std::vector<uint64_t>{12, 35});
  big_engine().factor(words.factors, words);
  EXPECT_EQ(words.factors, (std::vector<uint64_t>{2, 2, 3, 5, 7}));
  const Integers primes{3, two_to(521) - 1};
  FactorizationsOf<Integer> big = big_engine().factor(Integers{product_of(primes)});
  big_engine().factor(big.factors, big);
  EXPECT_EQ(big.factors, primes);
}

TEST(BigFactors, LargePrimesAreSievedApart) {
  std::mt19937_64 random(33);
  std::vector<Integers> expected;
  for (size_t bits = 129; bits <= 170; bits += 1 + (bits - 129) / 8)
    expected.push_back({prime_of_bits(random, bits / 2 + 1), prime_of_bits(random, bits - bits / 2)});
  const Integer repeated = prime_of_bits(random, 56);
  expected.push_back({repeated, repeated, prime_of_bits(random, 57)});
  expected.push_back({repeated, prime_of_bits(random, 56), prime_of_bits(random, 58)});
  expected.push_back({repeated, repeated, repeated});
  // One that needs all the threads, between others that do not.
  expected.insert(expected.begin() + 3, {prime_of_bits(random, 94), prime_of_bits(random, 94)});
  expect_factors(big_engine(), expected);
}

// The short ones have had their curves while a device still searches the long ones.
TEST(BigFactors, SievingGoesOnBesideCurves) {
  std::mt19937_64 random(35);
  std::vector<Integers> expected;
  for (int pair = 0; pair < 16; ++pair) {
    expected.push_back({prime_of_bits(random, 65), prime_of_bits(random, 66 + random() % 12)});
    expected.push_back({prime_of_bits(random, 44), prime_of_bits(random, 300)});
  }
  Engine several({.device = device_under_test(), .threads = 3});
  expect_factors(several, expected);
}

TEST(BigFactors, CurvesFindAFactorAtEverySizeOfRing) {
  std::mt19937_64 random(34);
  const Integer mersenne = two_to(521) - 1;
  std::vector<Integers> expected;
  for (const size_t power : {1U, 2U, 5U, 12U}) {
    expected.emplace_back(power, mersenne);
    expected.back().push_back(prime_of_bits(random, 30));
  }
  expect_factors(big_engine(), expected);
}

TEST(BigFactors, CurvesGoOnIfTheSieveHasNoMemory) {
  std::mt19937_64 random(35);
  const Integers primes = sorted({prime_of_bits(random, 62), prime_of_bits(random, 134)});
  std::set<std::string> stages;
  Engine cramped({.device = "host", .max_memory = 16U << 20U, .on_progress = [&](const Progress& progress) {
                    stages.emplace(progress.stage);
                    return true;
                  }});
  expect_factors(cramped, {primes});
  EXPECT_EQ(stages.count("sieving"), 0U);
}

TEST(BigFactors, AHardNumberIsGivenUpAndTheOthersAreAnswered) {
  const Integers numbers{6, hopeless() * 1'000'003 * 4, two_to(130), 0, hopeless()};
  const std::vector<Factoring> found = attempts_of(big_engine(), numbers, 0.3);
  ASSERT_EQ(found.size(), numbers.size());
  EXPECT_EQ(big_engine().last_run().found, 3U);
  EXPECT_FALSE(big_engine().last_run().factoring);
  const std::vector<Integers> primes{{2, 3}, {2, 2, 1'000'003}, Integers(130, 2), {}, {}};
  for (size_t index = 0; index < numbers.size(); ++index) {
    EXPECT_EQ(found[index].number, numbers[index]);
    EXPECT_EQ(found[index].primes, primes[index]);
    ASSERT_EQ(found[index].cofactors.size(), index == 1 || index == 4 ? 1U : 0U);
    for (const Cofactor& cofactor : found[index].cofactors)
      EXPECT_TRUE(cofactor.value == hopeless() && cofactor.is_composite);
  }
}

TEST(BigFactors, ALongTestIsGivenUpToo) {
  const Integer untested = two_to(131'071) - 1;
  const std::vector<Factoring> found = attempts_of(big_engine(), {untested * 2}, 0.01);
  ASSERT_EQ(found.front().cofactors.size(), 1U);
  EXPECT_TRUE(found.front().cofactors.front().value == untested);
  EXPECT_FALSE(found.front().cofactors.front().is_composite);
}

TEST(BigFactors, ProgressTellsWhatIsKnown) {
  std::optional<Engine> watched;
  std::optional<Factoring> seen;
  watched.emplace(Options{.device = "host", .on_progress = [&](const Progress& /*progress*/) {
                            seen = watched->last_run().factoring;
                            return !seen || seen->cofactors.front().cleared_bits < 40;
                          }});
  expect_error(ErrorKind::cancelled, "cancelled",
               [&] { (void)watched->factor(Integers{hopeless() * 65'537}); });
  EXPECT_EQ(seen.value().primes, Integers{65'537});
  EXPECT_EQ(seen.value().cofactors.front().value, hopeless());
}

TEST(BigFactors, NonsenseIsRefusedBeforeAnyWork) {
  expect_error(ErrorKind::invalid_argument, "at most 131072 bits", [] {
    (void)big_engine().factor(Integers{hopeless(), two_to(kMostBits)});
  });
  expect_error(ErrorKind::invalid_argument, "leave the algorithm",
               [] { (void)engine(Algorithm::sieve).factor(Integers{hopeless()}); });
  for (const double seconds : {0.0, -1.0, std::nan("")})
    expect_error(ErrorKind::invalid_argument, "above 0", [&] { attempts_of(big_engine(), {6}, seconds); });
}

}  // namespace
}  // namespace gpuprimes::test
