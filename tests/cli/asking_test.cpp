// The ways in which people first put a question. The values are PARI/GP's.
#include "program_fixture.hpp"

namespace gpuprimes::test {
namespace {

using Asking = Program;

TEST_F(Asking, FromGoesWithEveryEnd) {
  for (const char* range : {"--from 100 200", "--from 100 --dist 100", "--from 100 --n 200"}) {
    expect_answer(std::string("count ") + range, "21\n");
    expect_answer(std::string("sum ") + range, "3167\n");
    expect_answer(std::string("gaps --min 14 ") + range, "14 113 127\n");
    expect_answer(std::string("list --limit 1 ") + range, "101\n");
  }
  expect_answer("random --from 24 --dist 6", "29\n");
  expect_answer("nth 2 --from 101", "103\n");
  EXPECT_EQ(shell("gpuprimes list --from 1000 | head -2").out, "1009\n1013\n");
  EXPECT_EQ(shell("gpuprimes list --from 2^64-60 | head -2").out,
            "18446744073709551557\n18446744073709551629\n");
  EXPECT_EQ(shell("gpuprimes gaps --from 100 | head -3").out, "2 101 103\n4 103 107\n14 113 127\n");
  expect_failure("count --from 100", 2, "needs an end");
  expect_failure("count --from 1 2 3", 2, "--from gives FIRST");
  expect_failure("count --from 300 200", 2, "above LAST");
}

TEST_F(Asking, AnEndlessSearchTakesNoFileThatItWouldLose) {
  for (const char* search :
       {"list --from 1e12 --tuplets 6", "gaps --from 1e12 --min 300", "gaps --from 1e12 --checkpoint c"})
    expect_failure(std::string(search) + " -o f", 2, "never complete");
  EXPECT_EQ(files(), "\n");
  EXPECT_EQ(printed("gpuprimes list --from 1 --pattern 0,2,4 -q -o f; cat f"), "3 5 7\n");
}

TEST_F(Asking, NoSearchGoesWhereNoGapCanLie) {
  EXPECT_EQ(printed("timeout 60 gpuprimes gaps 2^100000 --dist 1 --part 1/2"), "");
  EXPECT_EQ(printed("timeout 60 gpuprimes gaps 1e18 --dist 1e15 --min 1e16"), "");
  expect_answer("gaps 113 127 --min 14", "14 113 127\n");
}

TEST_F(Asking, MistakesAreNamed) {
  for (const char* number : {"2^31\u20131", "2\u00b9\u00b2\u2077-1"})
    expect_failure(std::string("is-prime ") + number, 2, "typeset");
  expect_failure("list 100 \u2014limit 3", 2, "two hyphens");
  for (const char* pattern : {"4k+1", "6k-1,6k+1", "x,x+2"})
    expect_failure(std::string("list 100 --pattern ") + pattern, 2, "unknown variable");
  expect_answer("count 1000 --pattern 0,0xc,3e+1", "45\n");
  for (const char* question : {"next 2^131071", "random --bits 131072", "list 2^131071 --dist 10"})
    expect_failure(std::string(question) + " --pattern p,2p+1", 2, "131072 bits");
  EXPECT_EQ(shell("gpuprimes count 100 --mod 1e40 --residue 23 --algorithm trial").out, "1\n");
}

TEST_F(Asking, NextAndPrevListTheNearest) {
  expect_answer("next 1000 --limit 3", "1009\n1013\n1019\n");
  expect_answer("prev 2^60 --mod 2^17 --residue 1 --limit 2", "1152921504606584833\n1152921504598720513\n");
  expect_answer("prev 20 --tuplets 2 --limit 9 --format csv", "p1,p2\n17,19\n11,13\n5,7\n3,5\n");
  expect_answer("prev 10 --limit 2 --format bfile --first-index 5", "5 7\n6 5\n");
  EXPECT_EQ(printed("gpuprimes prev 10 --limit 2 --format u64 | od -An -tu8 | xargs"), "7 5\n");
  expect_failure("prev 2 --limit 3", 1, "no prime below 2");
  expect_failure("next 5 --format u64", 2, "with --limit");
}

TEST_F(Asking, SeveralNumbersGetALineEach) {
  expect_answer("next 10 2^64-1 5", "11\n18446744073709551629\n7\n");
  expect_answer("nth 1e6 1 5 --after 2", "15485867\n3\n13\n");
  EXPECT_EQ(printed("printf '100\\n10^2+10\\n' | gpuprimes prev --tuplets 2 --format csv"),
            "x,p1,p2\n100,71,73\n110,107,109\n");
  EXPECT_EQ(
      printed("seq 30000 | gpuprimes next --verify | uniq | cmp - <(gpuprimes list 30011) && echo same"),
      "same\n");
  EXPECT_EQ(
      printed(
          "seq 3000 | gpuprimes nth --device $DEVICE | cmp - <(gpuprimes list --limit 3000) && echo same"),
      "same\n");
  expect_outcome(run("prev 5 2 2^64+1"), 1, "3\n\n18446744073709551557\n", "for 1 of the numbers");
  expect_outcome(shell("gpuprimes prev 2 3 --format json | jq -c .rows"), 1,
                 R"([{"x":"2","result":null},{"x":"3","result":"2"}])"
                 "\n",
                 "no such prime");
  expect_outcome(run("nth 0 1"), 2, "\n2\n", "counts from 1");
  expect_outcome(run("next 5 five 7"), 2, "7\n11\n", "five");
  expect_failure("next 1 2 --limit 3", 2, "exactly one number");
  expect_failure("nth 1 2 --checkpoint saved", 2, "exactly one number");
  expect_failure("next 1 --input numbers", 2, "cannot be combined");
}

TEST_F(Asking, PatternsOfNAndConsecutivePrimes) {
  expect_answer("list 40 --pattern 6n+1,12n+1,18n+1", "7 13 19\n37 73 109\n211 421 631\n");
  expect_answer("next 1 --pattern 6N+1,12N+1,18N+1", "37 73 109\n");
  expect_answer("list 170 --pattern 0,6,12 --consecutive", "47 53 59\n151 157 163\n");
  expect_failure("list 99 --pattern 2p+1,p", 2, "write n for a variable");
  expect_failure("list 99 --pattern p,2n+1", 2, "both p and n");
  expect_failure("list 99 --consecutive", 2, "needs a --pattern of offsets");
}

TEST_F(Asking, MeritsAndParts) {
  expect_answer("gaps 1e8 --min-merit 12.45 --merit", "210 20831323 20831533 12.4615\n");
  // The twins 101 and 103, and the gap from 113 to 127, lie across the cuts.
  expect_answer("list 100 103 --tuplets 2 --part 1/2", "101 103\n");
  expect_answer("count 100 103 --tuplets 2 --part 2/2", "0\n");
  expect_answer("gaps 110 130 --min 10 --part 1/2", "14 113 127\n");
  expect_answer("gaps 110 130 --min 10 --part 2/2", "");
  EXPECT_EQ(printed("gpuprimes count 100 --part 1/2 --format json | jq -r '.last, .part, .result' | xargs"),
            "100 1/2 15\n");
  for (const char* part : {"0/2", "3/2", "1", "1/0"})
    expect_failure(std::string("count 9 --part ") + part, 2, "--part");
  expect_failure("list --from 5 --part 1/2", 2, "range with an end");
  expect_failure("count 99 --every 10 --part 1/2", 2, "running total");
  expect_failure("list 99 --format bfile --part 2/2", 2, "--first-index");
}

TEST_F(Asking, HelpAndTablesFitATerminal) {
  EXPECT_EQ(
      printed("for c in '' list count sum gaps nth next prev random is-prime factor bench tune selftest "
              "--info; do "
              "gpuprimes $c --help; done | awk 'length > 80'; gpuprimes bench --list | awk 'length > 80'; "
              "gpuprimes bench 1e12 --dist 1e5 --device host,$DEVICE --repeats 1 | awk 'length > 80'"),
      "");
  const std::string help = printed("gpuprimes factor --help");
  for (const char* foreign : {"gourdon", "bfile", "npy", "RANGE", "--tuplets"})
    EXPECT_EQ(help.find(foreign), std::string::npos) << foreign;
  EXPECT_GT(help.find("--local-size"), help.find("--output"));
}

TEST_F(Asking, BorrowedCommandsGetOurs) {
  expect_failure("primes 10 100", 2, "use: gpuprimes list 10 100");
  expect_failure("pi 1e9", 2, "use: gpuprimes count 1e9");
  expect_failure("1e9 -c2", 2, "use: gpuprimes count 1e9 --tuplets 2");
  expect_failure("next_prime 7", 2, "use: gpuprimes next 7");
  expect_failure("prime -generate -bits 64", 2, "random --bits");
}

}  // namespace
}  // namespace gpuprimes::test
