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
  expect_outcome(run("factor 6 abc 10"), 2, "6: 2 3\n10: 2 5\n", "'abc'");
  write_file("numbers", "7");
  expect_failure("factor numbers", 2, "--input");
}

TEST_F(Batches, TakeArgumentsAsPeoplePasteThem) {
  expect_answer("is-prime --filter [101, 102, 103]", "101\n103\n");
  expect_failure("factor 97,00", 2, "decimals");
  for (const std::string pieces :
       {"2^31 - 1", "3 x 5", "2 million", "3 \u00d7 2^66+1", "1 '<<' 61", "2^89 \u2212 1", "'5!' +1"})
    expect_failure("factor " + pieces, 2, "in quotes");
  expect_answer("is-prime --check '27!+1' '(1<<61)-1' '31#+1' '2^89 \u2212 1'", "");
  expect_failure("factor 7 --column 1", 2, "combined");
}

TEST_F(Batches, PrintExponents) {
  expect_answer("factor --exponents 360 1 2^63 97",
                "360: 2^3 3^2 5\n1:\n9223372036854775808: 2^63\n97: 97\n");
  expect_answer("factor -h 360", "360: 2^3 3^2 5\n");
  write_file("numbers", "49");
  expect_answer(on_windows() ? "factor -h --input numbers" : "factor -h --input <(echo 49)", "49: 7^2\n");
  expect_answer("factor -h 360 --format csv", "n,factors\n360,2^3 3^2 5\n");
  expect_answer("factor -h 12 --format json | sed -n 2p", R"({"n":"12","factors":["2^2","3"]})"
                                                          "\n");
  for (const std::string help : {"factor -h", "factor --help 360", "help factor 360", "is-prime -h 360"}) {
    EXPECT_NE(printed("gpuprimes " + help).find("Usage:"), std::string::npos) << help;
  }
}

TEST_F(Batches, CheckOnlySetsTheExitCode) {
  expect_answer("is-prime --check 2 3 5", "");
  expect_failure("is-prime --check 2 4 5", 1, "");
  expect_failure("is-prime --check < /dev/null", 1, "");
  expect_failure("is-prime --check 2 y", 2, "'y'");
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
                                  utf16(u"\ufeff12 # \U0001f600\n97\n1000", true)};
  for (const std::string& variant : variants) {
    write_file("numbers", variant);
    EXPECT_EQ(printed("gpuprimes factor < numbers"), "12: 2 2 3\n97: 97\n1000: 2 2 2 5 5 5\n") << variant;
  }
}

TEST_F(Batches, ReadUtf16OnlyByItsMark) {
  for (const bool big_endian : {false, true}) {
    write_file("numbers", utf16(u"97\n", big_endian));
    expect_failure("factor < numbers", 2, "byte-order mark");
    write_file("numbers", utf16(u"\ufeff97\xdc00\n", big_endian));
    expect_failure("factor < numbers", 2, "damaged");
    write_file("numbers", utf16(u"\ufeff971", big_endian).substr(0, 7));
    expect_failure("factor < numbers", 2, "cut short");
    write_file("numbers", utf16(u"\ufeff{\"p\": [97]}", big_endian));
    expect_answer("factor < numbers", "97: 97\n");
  }
}

TEST_F(Batches, ReportBadInputAndGoOn) {
  write_file("numbers", "6\nTop 10 numbers\n10 1,000 14\n");
  const Outcome outcome = run("factor --input numbers");
  expect_outcome(outcome, 2, "6: 2 3\n10: 2 5\n14: 2 7\n", "numbers, line 2: 'Top 10 numbers' is a title");
  EXPECT_NE(outcome.err.find("line 3: '1,000'"), std::string::npos);
  expect_outcome(
      shell("(seq 1000000; echo oops; echo 7) > long; gpuprimes is-prime --threads 4 < long | tail -1"), 2,
      "7: prime\n", "line 1000001: 'oops'");
  expect_outcome(shell("seq -f x%g 500 > bad; gpuprimes factor < bad"), 2, "", "400 more");
  expect_failure("factor --input missing", 5, "cannot read missing");
  expect_failure("factor < /dev/zero", 2, "zero bytes");
  expect_outcome(shell("head -c 4000000 /dev/zero | tr '\\0' 7 > long; gpuprimes factor < long"), 2, "",
                 "over 64 KiB");
}

TEST_F(Batches, ReadRawWords) {
  expect_answer(
      "list 2^64-100 2^64-1 --format u64 | tee words | gpuprimes is-prime --input-format u64 --filter",
      "18446744073709551521\n18446744073709551533\n18446744073709551557\n");
  expect_outcome(shell("head -c 11 words | gpuprimes is-prime --input-format u64"), 2,
                 "18446744073709551521: prime\n", "3 bytes into");
}

TEST_F(Batches, AnswerAWriterThatWaits) {
  Process process(in_bash("WINDOWS_PIPE=1 exec gpuprimes factor"), std::chrono::seconds(10));
  process.send("6\n");
  EXPECT_EQ(process.read_line(), "6: 2 3\n");
  process.send("35\r\n1");
  EXPECT_EQ(process.read_line(), "35: 5 7\n");
  process.send("1\n");
  EXPECT_EQ(process.read_line(), "11: 11\n");
  EXPECT_EQ(process.finish().code, 0);
}

TEST_F(Batches, AnswerAWriterOfJsonThatWaits) {
  Process process(in_bash("WINDOWS_PIPE=1 exec gpuprimes factor"), std::chrono::seconds(10));
  process.send("{\"n\": 6}\n");
  EXPECT_EQ(process.read_line(), "6: 2 3\n");
  process.send("{\"n\": [\"35\", 1");
  EXPECT_EQ(process.read_line(), "35: 5 7\n");
  process.send("1]}\n");
  EXPECT_EQ(process.read_line(), "11: 11\n");
  EXPECT_EQ(process.finish().code, 0);
}

// All of them would take a slow device hours, so the first row must not wait for the rest.
TEST_F(Batches, GiveTheFirstHardFactorsEarly) {
  Process process(
      in_bash("yes '(2^64-59)*(2^64-83)' | head -n 30000 > numbers; "
              "exec gpuprimes factor --device $DEVICE --input numbers"));
  EXPECT_EQ(process.read_line(),
            "340282366920938460843936948965011886881: 18446744073709551533 18446744073709551557\n");
}

TEST_F(Batches, FailWithoutWaitingForTheEndOfInput) {
  Process process(in_bash("WINDOWS_PIPE=1 gpuprimes factor > /dev/full; echo $?"), std::chrono::seconds(10));
  process.send("6\n");
  EXPECT_EQ(process.read_line(), "5\n");
}

TEST_F(Batches, StaySmallOnTheHost) {
  if (on_windows()) GTEST_SKIP() << "the peak would include Wine's own memory";
  const auto lines = [](const std::string& line, const std::string& count) {
    return "(yes " + line + " || true) | head -n " + count;
  };
  const std::string most_factors = lines("9223372036854775808", "400000");
  const std::pair<std::string, std::string> cases[] = {
      {most_factors, "factor"},
      {"(" + most_factors + "; " + lines("8", "3000000") + "; " + most_factors + ")", "factor --threads 16"},
      {most_factors, "factor --threads 64"},
      {lines("8", "3000000") + " | tr '\\n' ' '", "factor"},
      {R"((echo '{"rows":['; )" + lines("8,", "12000000") + "; echo '8]}') | tr -d '\\n'", "is-prime"},
      {lines("8", "3000000") + " | iconv -t UTF-16", "is-prime"},
      {lines("10000000000000000000", "6000000"), "is-prime --threads 64"},
      {"(" + lines("8", "1500000") + "; " + lines("170141183460469231731687303715884105728", "20000") + "; " +
           most_factors + ")",
       "factor --threads 16"},
      {lines(std::string(40, '9'), "1500000"), "is-prime --threads 64"},
      {"(" + lines("1" + std::string(70, '0'), "1") + "; " + most_factors + "; " + lines("8", "3000000") +
           ")",
       "factor --threads 64"},
      {lines("1234567", "400000") + R"( | tr '1-7\n' '\0\0\0\0\0\0\0\200')", "factor --input-format u64"}};
  for (const std::pair<std::string, std::string>& known : cases) {
    const Outcome outcome = shell(known.first + " > numbers; MALLOC_ARENA_MAX=128 gpuprimes " + known.second +
                                  " --device host --format json --input numbers | tail -n 2 | head -c 6");
    expect_outcome(outcome, 0, R"({"n":")", "");
    EXPECT_LT(outcome.peak_kib, 125'000) << known.first << " | " << known.second;
  }
}

TEST_F(Batches, KeepTheirOrderAcrossBatches) {
  EXPECT_EQ(
      printed("seq 0 8 6000000 > numbers; for threads in 1 5; do gpuprimes factor --device host --threads "
              "$threads --input numbers | cut -d: -f1 | cmp - numbers || exit; done"),
      "");
}

TEST_F(Batches, KeepToOneThreadIfAsked) {
  const std::string share = printed(
      "yes 8 | head -n 4000000 > numbers; TIMEFORMAT=%P; { time gpuprimes factor "
      "--device host --threads 1 < numbers > /dev/null; } 2>&1");
  EXPECT_LT(std::stod(share), 115) << "per cent of a core";
}

}  // namespace
}  // namespace gpuprimes::test
