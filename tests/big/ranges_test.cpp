// Lists, totals and single matches from 2^128 on.
#include <numeric>

#include "oracle.hpp"

namespace gpuprimes::test {
namespace {

using Rows = std::vector<TableRowOf<Integer>>;

Rows rows_of(const IntegerRange& range, const Filter& filter, const Table& table) {
  Rows rows;
  big_engine().tabulate(range, filter, table,
                        [&](auto more) { rows.insert(rows.end(), more.begin(), more.end()); });
  return rows;
}

void expect_all_answers(const IntegerRange& range, const Filter& filter, Engine& asked = big_engine()) {
  const Integers expected = gmp_matches(range, filter);
  const size_t members = filter.members();
  const size_t count = expected.size() / members;
  ASSERT_EQ(asked.primes(range, filter), expected);
  EXPECT_EQ(asked.count(range, filter), count);
  if (members == 1 && filter.forms.empty()) {
    EXPECT_EQ(asked.sum(range, filter), std::accumulate(expected.begin(), expected.end(), Integer()));
  }
  const Integers last(expected.end() - (count == 0 ? 0 : members), expected.end());
  EXPECT_EQ(asked.last_match(range, filter), last);
  EXPECT_EQ(asked.nth_match(count + 1, range, filter), Integers());
  if (count == 0) return;
  EXPECT_EQ(asked.nth_match(count, IntegerRange::from(range.first), filter), last);
  EXPECT_TRUE(asked.last_run().is_probable || last.back() < Integer(kAlwaysProvenBelow));
  std::string lines;
  std::string expected_lines;
  asked.list_text(
      IntegerRange::from(range.first), [&](std::string_view more) { lines += more; }, filter, count);
  for (size_t i = 0; i < expected.size(); ++i)
    expected_lines += to_string(expected[i]) + ((i + 1) % members == 0 ? "\n" : " ");
  EXPECT_EQ(lines, expected_lines);
}

TEST(BigRanges, SeededOnesAgreeWithGmp) {
  std::mt19937_64 random(29);
  const std::vector<Filter> filters{{},
                                    {.tuplets = 2},
                                    {.tuplets = 3},
                                    {.pattern = {0, 30}},
                                    {.forms = {{1, 0}, {2, 1}}},
                                    {.forms = {{1, 0}, {2 * 3 * 1009, -1}}}};
  for (size_t round = 0; round < (on_gpu() ? 36 : 12); ++round) {
    const size_t bits = 129 + random() % (round % 6 == 0 ? 500 : 100);
    Filter filter = filters[round % filters.size()];
    Integer modulus = 1;
    if (random() % 2 == 0) {
      modulus = 2 * random_of_bits(random, 2 + random() % (bits + 20));
      filter.residue_class = {modulus, (random_of_bits(random, bits) * 2 + 1) % modulus};
    }
    const Integer first = random_of_bits(random, bits);
    SCOPED_TRACE(testing::Message() << "round " << round << ", " << bits << " bits");
    expect_all_answers({first, first + modulus * (filter.members() == 1 ? 4000 : 60'000)}, filter);
  }
}

TEST(BigRanges, TwoTo128IsNoBoundary) {
  expect_all_answers({two_to(128) - 3000, two_to(128) + 3000}, {});
  expect_all_answers({two_to(128) - 40'000, two_to(128) + 40'000}, {.pattern = {0, 210}});
  expect_all_answers({two_to(127) - 40'000, two_to(127) + 40'000}, {.forms = {{1, 0}, {2, 1}}});
  EXPECT_EQ(big_engine().next(two_to(128) - 159), two_to(128) + 51);
  EXPECT_EQ(big_engine().prev(two_to(128) + 51), two_to(128) - 159);
  EXPECT_EQ(big_engine().nth(2, two_to(128) - 160), two_to(128) + 51);
}

TEST(BigRanges, MembersMayAllLieBelowTheirVariable) {
  for (const size_t bits : {64U, 96U, 127U, 128U, 144U}) {
    for (const int64_t less : {1LL, 3000LL, (1LL << 62) + 1}) {
      SCOPED_TRACE(testing::Message() << bits << " bits, less " << less);
      expect_all_answers({two_to(bits) - 500, two_to(bits) + 4000}, {.forms = {{1, -less}}});
      expect_all_answers({two_to(bits) + less - 9000, two_to(bits) + less + 9000},
                         {.forms = {{1, -less}, {1, -less - 6}}});
    }
  }
}

TEST(BigRanges, AFilterWithOnlySmallMatchesIsProvenOverAnyRange) {
  EXPECT_EQ(big_engine().count({0, power(10, 30)}, {.residue_class = ResidueClass{10, 2}}), 1);
  EXPECT_FALSE(big_engine().last_run().is_probable);
  EXPECT_EQ(big_engine().count({0, power(10, 100)}, {.pattern = {0, 2, 4}}), 1);
  EXPECT_FALSE(big_engine().last_run().is_probable);
  const Integer prime = two_to(127) - 1;
  EXPECT_EQ(big_engine().count({0, two_to(200)}, {.residue_class = ResidueClass{2 * prime, prime}}), 1);
  EXPECT_TRUE(big_engine().last_run().is_probable);
}

TEST(BigRanges, AClassOfABigModulusMayBeginLow) {
  for (const Integer& modulus : {two_to(120), two_to(200), power(6, 100)})
    expect_all_answers({0, modulus * 3000}, {.residue_class = ResidueClass{modulus, 5}});
  expect_all_answers({0, two_to(210)}, {.residue_class = ResidueClass{7 * two_to(200), 7}});
}

// These leave the sieve too few small primes for its tables, or only ones whose tables do not fit.
TEST(BigRanges, APrimorialMayBeTheModulus) {
  const auto primorial = [](unsigned last) { return from_gmp(mpz_class::primorial(last)); };
  for (const Integer& modulus : {primorial(977), primorial(1021), primorial(1021) / 210, primorial(1500)})
    expect_all_answers({0, modulus * 300}, {.residue_class = ResidueClass{modulus, 1}});
  Engine cramped({.device = device_under_test(),
                  .local_memory = device_under_test() == "host" ? 0U : 12U * 1024,
                  .verify = true});
  const Integer modulus = primorial(139);
  expect_all_answers({0, modulus * 5000},
                     {.pattern = {0, 2}, .residue_class = ResidueClass{modulus, modulus - 1}}, cramped);
}

TEST(BigRanges, SmallBuffersAndVerifyingChangeNothing) {
  const IntegerRange range{power(10, 40), power(10, 40) + 100'000};
  Options verifying = options_for(Algorithm::automatic);
  verifying.verify = true;
  Engine verifier(verifying);
  for (const Filter& filter : {Filter{}, Filter{.tuplets = 2}}) {
    expect_all_answers(range, filter, engine(Algorithm::wheel, true));
    expect_all_answers(range, filter, verifier);
  }
}

TEST(BigRanges, TablesHaveTheRowsOfTheirPrimes) {
  const IntegerRange range{power(10, 45) - 7000, power(10, 45) + 9001};
  const Integers primes = gmp_matches(range);
  const auto through = [&](const Integer& x, bool sums, uint64_t modulus = 1, uint64_t residue = 0) {
    Integer total;
    for (const Integer& prime : primes)
      total += prime <= x && prime % modulus == residue ? (sums ? prime : 1) : 0;
    return total;
  };
  for (const bool sums : {false, true}) {
    Rows expected;
    for (Integer x = range.first; x < range.last; x += 1000) expected.push_back({x, 0, through(x, sums)});
    expected.push_back({range.last, 0, through(range.last, sums)});
    EXPECT_EQ(rows_of(range, {}, {.sums = sums, .every = 1000}), expected);
    const Rows at_power{expected[7], expected.back()};
    EXPECT_EQ(rows_of(range, {}, {.sums = sums, .powers = 1000}), at_power);
    EXPECT_EQ(rows_of(range, {}, {.sums = sums, .every = power(10, 44)}), at_power);
  }
  Rows classes;
  for (const uint64_t residue : {1, 2, 4, 5, 7, 8})
    classes.push_back({range.last, residue, through(range.last, false, 9, residue)});
  EXPECT_EQ(rows_of(range, {}, {.modulus = 9}), classes);
  EXPECT_EQ(rows_of(Range{0, 100}, {}, {.every = two_to(200)}), (Rows{{100, 0, 25}}));
}

TEST(BigRanges, NoCompositeThatPassesBaseTwoIsFound) {
  for (const Integer& composite : {two_to(128) + 1, two_to(137) - 1, two_to(256) + 1}) {
    const IntegerRange range{composite - 500, composite + 500};
    EXPECT_EQ(big_engine().primes(range), gmp_matches(range));
    EXPECT_NE(big_engine().next(composite - 1), composite);
    EXPECT_NE(big_engine().prev(composite + 1), composite);
  }
}

// By PARI's nextprime and precprime, and OEIS A360080 for the safe primes.
TEST(BigRanges, KnownNeighbours) {
  EXPECT_EQ(big_engine().next(two_to(256)), two_to(256) + 297);
  EXPECT_EQ(big_engine().prev(two_to(512)), two_to(512) - 569);
  EXPECT_EQ(big_engine().next(two_to(1024)), two_to(1024) + 643);
  EXPECT_EQ(big_engine().nth_match(1, IntegerRange::from(power(10, 100)), {.tuplets = 2}),
            (Integers{power(10, 100) + 35'737, power(10, 100) + 35'739}));
  EXPECT_EQ(big_engine().nth_match(1, IntegerRange::from(two_to(255)), {.forms = {{1, 0}, {2, 1}}}),
            (Integers{two_to(255) + 115'095, two_to(256) + 230'191}));
  if (!on_host() && !on_gpu()) return;
  EXPECT_EQ(big_engine().prev(two_to(2048)), two_to(2048) - 1557);
  EXPECT_EQ(big_engine().next(power(10, 1000)), power(10, 1000) + 453);
  EXPECT_EQ(big_engine().prev(two_to(4096)), two_to(4096) - 2549);
  EXPECT_EQ(big_engine().nth_match(1, IntegerRange::from(two_to(2047)), {.forms = {{1, 0}, {2, 1}}}).at(0),
            two_to(2047) + 5'014'905);
}

TEST(BigRanges, NothingLiesBeyondTheLargestNumber) {
  EXPECT_EQ(big_engine().next(largest_number()), std::nullopt);
  EXPECT_EQ(big_engine().count({0, largest_number()}, {.pattern = {0, 2, 4}}), 1);
  expect_refusal("131072 bits", [] { return big_engine().next(largest_number() + 1); });
  expect_refusal("131072 bits", [] { return big_engine().count({0, largest_number() + 1}); });
  expect_refusal("shorter range", [] { return big_engine().count({two_to(200), two_to(201)}); });
  expect_refusal("too far", [] { return big_engine().nth(two_to(200), two_to(200)); });
}

TEST(BigRanges, ProofsEndAtTwoTo128) {
  Engine proving({.device = "host", .prove = true});
  expect_refusal("2^128", [&] { return proving.count({two_to(128) - 1000, two_to(128) + 1000}); });
  expect_refusal("2^128", [&] { return proving.next(two_to(128) - 159); });
  expect_refusal("2^128", [&] { return proving.gap_histogram({two_to(128) - 1000, two_to(128) + 1000}); });
  Integers found;
  expect_refusal("2^128",
                 [&] { proving.list(IntegerRange::from(two_to(128) - 180), appending_to(found), {}, 5); });
  EXPECT_EQ(found, (Integers{two_to(128) - 173, two_to(128) - 159}));
}

}  // namespace
}  // namespace gpuprimes::test
