// Integer computes with GMP itself, so what these test is its own storage, comparison and conversion.
#include "gpuprimes/integer.hpp"

#include <array>
#include <random>
#include <sstream>

#include <gmpxx.h>
#include <gtest/gtest.h>

#include "gpuprimes/error.hpp"

namespace gpuprimes::test {
namespace {

struct Twins {
  Integer ours;
  mpz_class gmp;
};

// Of up to five words, many of them 0 or all ones, where carries and leading zeros go wrong.
Twins random_twins(std::mt19937_64& random) {
  std::vector<uint64_t> words(random() % 6);
  mpz_class gmp;
  for (size_t index = 0; index < words.size(); ++index) {
    words[index] = std::array<uint64_t, 4>{0, 1, UINT64_MAX, random()}.at(random() % 4);
    gmp += mpz_class(std::to_string(words[index])) << 64 * index;
  }
  return {Integer::from_words(words), gmp};
}

void expect_same(const Integer& ours, const mpz_class& gmp) {
  EXPECT_EQ(to_string(ours), gmp.get_str());
  EXPECT_EQ(ours.words(), gmp == 0 ? 0 : (mpz_sizeinbase(gmp.get_mpz_t(), 2) + 63) / 64);
  EXPECT_EQ(ours.fits_word(), ours.words() <= 1);
  for (size_t index = 0; index <= ours.words(); ++index) {
    const mpz_class word = (gmp >> 64 * index) % (mpz_class(1) << 64);
    EXPECT_EQ(std::to_string(ours.word(index)), word.get_str());
  }
}

void expect_refused(const std::function<Integer()>& make, const std::string& cause) {
  try {
    ADD_FAILURE() << "it gave " << make() << ", and not an error about: " << cause;
  } catch (const Error& error) {
    EXPECT_EQ(error.kind(), ErrorKind::invalid_argument);
    EXPECT_NE(std::string(error.what()).find(cause), std::string::npos) << error.what();
  }
}

TEST(Integer, ComputesAndComparesAsGmpDoes) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 3000; ++round) {
    const Twins a = random_twins(random);
    const Twins b = random_twins(random);
    SCOPED_TRACE(a.gmp.get_str() + " and " + b.gmp.get_str());
    EXPECT_EQ(a.ours <=> b.ours, cmp(a.gmp, b.gmp) <=> 0);
    EXPECT_EQ(a.ours == b.ours, a.gmp == b.gmp);
    expect_same(a.ours + b.ours, a.gmp + b.gmp);
    expect_same(a.ours * b.ours, a.gmp * b.gmp);
    expect_same(power(a.ours, 3), a.gmp * a.gmp * a.gmp);
    if (a.gmp >= b.gmp) expect_same(a.ours - b.ours, a.gmp - b.gmp);
    if (b.gmp == 0) continue;
    expect_same(a.ours / b.ours, a.gmp / b.gmp);
    expect_same(a.ours % b.ours, a.gmp % b.gmp);
  }
}

TEST(Integer, IsReadPrintedAndCopied) {
  std::mt19937_64 random(2);
  Integer assigned;
  for (int round = 0; round < 500; ++round) {
    Twins number = random_twins(random);
    expect_same(Integer("00" + number.gmp.get_str()), number.gmp);
    expect_same(Integer("0x" + number.gmp.get_str(round % 2 == 0 ? 16 : -16)), number.gmp);
    std::ostringstream stream;
    stream << number.ours << ' ' << std::hex << number.ours;
    EXPECT_EQ(stream.str(), number.gmp.get_str() + ' ' + number.gmp.get_str(16));
    assigned = number.ours;
    number.ours = 5;
    expect_same(assigned, number.gmp);
  }
}

TEST(Integer, TakesBuiltInIntegersWhole) {
  expect_same(Integer(), 0);
  expect_same(std::int8_t{127}, 127);
  expect_same(UINT64_MAX, mpz_class("18446744073709551615"));
  expect_same(Uint128{3, 1}, mpz_class("18446744073709551619"));
  expect_same(power(Integer(0), 0), 1);
  EXPECT_EQ(Integer(UINT64_MAX).to_word(), UINT64_MAX);
}

TEST(Integer, RefusesWhatItCannotHold) {
  expect_refused([] { return Integer(-1); }, "negative");
  expect_refused([] { return Integer(5) - 6; }, "negative");
  expect_refused([] { return Integer(5) / 0; }, "divided by 0");
  expect_refused([] { return Integer(5) % 0; }, "divided by 0");
  expect_refused([] { return power(Integer(4), UINT32_MAX); }, "billion bits");
  for (const unsigned bits : {64U, 128U})
    expect_refused([&] { return power(Integer(2), bits).to_word(); }, "does not fit 64 bits");
  for (const char* text : {"", "0x", "-1", "+1", "1 2", "1e9", "ff", "0xg"})
    expect_refused([&] { return Integer(text); }, "decimal digits");
}

}  // namespace
}  // namespace gpuprimes::test
