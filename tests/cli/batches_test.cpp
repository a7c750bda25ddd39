// is-prime and factor, and the input that they read.
#include <random>

#include "cli/program_fixture.hpp"

namespace gpuprimes::test {
namespace {

using Batches = Program;

std::string utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(big_endian ? unit >> 8 : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8);
  }
  return bytes;
}

TEST_F(Batches, TakeArguments) {
  expect_answer("factor 10425511 0 1 2^32+1", "10425511: 2441 4271\n0:\n1:\n4294967297: 641 6700417\n");
  expect_answer("is-prime 2,561, 2^61-1", "2: prime\n561: not prime\n2305843009213693951: prime\n");
  expect_answer("is-prime --filter 9 7 1 2", "7\n2\n");
  expect_failure("is-prime 101,103", 2, "101103 or the list 101 103");
  expect_outcome(run("factor 6 x 10"), 2, "6: 2 3\n10: 2 5\n", "'x'");
  write_file("numbers", "7");
  expect_failure("factor numbers", 2, "--input");
}

TEST_F(Batches, CheckOnlySetsTheExitCode) {
  expect_answer("is-prime --check 2 3 5", "");
  expect_failure("is-prime --check 2 4 5", 1, "");
  expect_failure("is-prime --check < /dev/null", 1, "");
  expect_failure("is-prime --check 2 x", 2, "'x'");
}

TEST_F(Batches, MatchGnuFactor) {
  if (lacks("command -v factor")) GTEST_SKIP() << "needs GNU factor";
  std::mt19937_64 random(4);
  std::string numbers;
  for (int index = 0; index < 100'000; ++index) {
    const uint64_t shift = index % 20 == 0 ? random() % 8 : 24 + random() % 40;
    numbers.append(std::to_string(random() >> shift)).append("\n");
  }
  write_file("numbers", numbers);
  const std::string factors = printed("factor < numbers | tee expected");
  EXPECT_TRUE(printed("gpuprimes factor --threads 3 < numbers") == factors);
  EXPECT_TRUE(printed("cat numbers | gpuprimes factor --device $DEVICE") == factors);
  EXPECT_TRUE(printed("gpuprimes is-prime --filter --input numbers") ==
              printed("awk 'NF == 2 { print $2 }' expected"));
}

TEST_F(Batches, ReadInputAsPeopleSaveIt) {
  const std::u16string wide = u"12\r\n# gr\u00f6\u00dfer \u20ac\r\n97\r\n1000\r\n";
  const std::string variants[] = {"12\r\n97\r\n1000\r\n",
                                  "12\r97\r1000\r",
                                  "\357\273\27712\n97\n1000",
                                  "\n\n 12\t97 \n\n\t1000\n\n",
                                  "# title\n12 # twelve\n97\n1e3\n",
                                  "\"12\",\"97\",\"1000\"\n",
                                  "12;97;1000;\n",
                                  "12,97,1000",
                                  "12\xc2\xa0\n'97'\n1000.0\n\x1a",
                                  utf16(u'\ufeff' + wide, false),
                                  utf16(u'\ufeff' + wide, true),
                                  utf16(wide, false)};
  for (const std::string& variant : variants) {
    write_file("numbers", variant);
    EXPECT_EQ(printed("gpuprimes factor < numbers"), "12: 2 2 3\n97: 97\n1000: 2 2 2 5 5 5\n") << variant;
  }
}

TEST_F(Batches, ReportBadInputAndGoOn) {
  write_file("numbers", "Top 10 numbers\n6\n10 1,000 14\n");
  const Outcome outcome = run("factor --input numbers");
  expect_outcome(outcome, 2, "6: 2 3\n10: 2 5\n14: 2 7\n", "numbers, line 1: 'Top 10 numbers' is a title");
  EXPECT_NE(outcome.err.find("line 3: '1,000'"), std::string::npos);
  expect_outcome(
      shell("(seq 1000000; echo oops; echo 7) > long; gpuprimes is-prime --threads 4 < long | tail -1"), 2,
      "7: prime\n", "line 1000001: 'oops'");
  expect_outcome(shell("seq -f x%g 500 > bad; gpuprimes factor < bad"), 2, "", "400 more");
  expect_failure("factor --input missing", 5, "cannot read missing");
  expect_failure("factor < /dev/zero", 2, "over 4 KiB");
}

TEST_F(Batches, ReadRawWords) {
  expect_answer(
      "list 2^64-100 2^64-1 --format u64 | tee words | gpuprimes is-prime --input-format u64 --filter",
      "18446744073709551521\n18446744073709551533\n18446744073709551557\n");
  expect_outcome(shell("head -c 11 words | gpuprimes is-prime --input-format u64"), 2,
                 "18446744073709551521: prime\n", "3 bytes into");
}

TEST_F(Batches, AnswerAWriterThatWaits) {
  Process process(in_bash("exec gpuprimes factor"), std::chrono::seconds(10));
  process.send("6\n");
  EXPECT_EQ(process.read_line(), "6: 2 3\n");
  process.send("35\r\n1");
  EXPECT_EQ(process.read_line(), "35: 5 7\n");
  process.send("1\n");
  EXPECT_EQ(process.read_line(), "11: 11\n");
  EXPECT_EQ(process.finish().code, 0);
}

TEST_F(Batches, FailWithoutWaitingForTheEndOfInput) {
  Process process(in_bash("gpuprimes factor > /dev/full; echo $?"), std::chrono::seconds(10));
  process.send("6\n");
  EXPECT_EQ(process.read_line(), "5\n");
}

TEST_F(Batches, MemoryStaysFlat) {
  const auto peak_kib = [&](const std::string& lines) {
    const Outcome outcome =
        shell("gpuprimes is-prime --filter --device host < <(yes 10000000000000000000 | head -n " + lines +
              "; echo 7)");
    expect_outcome(outcome, 0, "7\n", "");
    return outcome.peak_kib;
  };
  // The longer input is 378 MB more text, and 144 MB more as words.
  EXPECT_LT(peak_kib("25000000"), peak_kib("7000000") + 100'000);
}

}  // namespace
}  // namespace gpuprimes::test
