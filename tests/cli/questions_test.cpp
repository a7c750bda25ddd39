// The commands' answers, and what they refuse.
#include "cli/program_fixture.hpp"
#include "cli/syntax/grammar.hpp"

namespace gpuprimes::test {
namespace {

using Questions = Program;
using Refusals = Program;
using Help = Program;
using Tools = Program;

TEST_F(Questions, TheMainJob) {
  const std::string hash = "ea6b7eda0c568882dd19600d39eea6427bed151d67f955b0f24cd6e100b3410d  -\n";
  expect_outcome(shell("gpuprimes --n 500000 | sha256sum"), 0, hash,
                 "Found 41538 primes in 1..500000 on host (sieve): ");
  expect_outcome(shell("gpuprimes --n 500000 --device $DEVICE | sha256sum"), 0, hash, " (trial division): ");
  EXPECT_EQ(files(), "\n");
}

TEST_F(Questions, RangesIncludeBothEnds) {
  expect_answer("--n 0", "");
  expect_answer("--n 1", "");
  expect_answer("--n 2", "2\n");
  expect_answer("--n 499979 | tail -1", "499979\n");
  expect_answer("--n 13 --from 7", "7\n11\n13\n");
  expect_answer("list 7 13", "7\n11\n13\n");
  expect_answer("--dist 6 list 7", "7\n11\n13\n");
  expect_answer("list --limit 3", "2\n3\n5\n");
  expect_answer("list --from 100 --limit 2", "101\n103\n");
  expect_answer("list 10 100 --limit 0", "");
  expect_answer("list --from 2^64-90 --limit 2", "18446744073709551533\n18446744073709551557\n");
  expect_answer("count 010", "4\n");
}

TEST_F(Questions, EveryAlgorithmCountsToAPerfectPower) {
  for (const char* algorithm : {"auto", "trial", "sieve", "test", "Gourdon"}) {
    for (const char* device : {"host", "$DEVICE"}) {
      expect_answer(std::string("count 125 --algorithm ") + algorithm + " --device " + device, "30\n");
    }
  }
}

TEST_F(Questions, CountsThatOtherProgramsGotWrong) {
  // A rough square root lets 9967^2 and 9973^2 pass as primes.
  expect_answer("count 99e6 1e8 --algorithm trial --device $DEVICE", "54332\n");
  expect_answer("count 1e10 --algorithm sieve --device host --threads 3", "455052511\n");
  expect_answer("count 2^60 --dist 2^30 --device $DEVICE", "25818737\n");
  expect_answer("count 2^64-1e9 --dist 1e8", "2254790\n");
  expect_answer("count 30 --tuplets 2", "4\n");
}

TEST_F(Questions, TheSameAtSizesForAGpu) {
  if (printed("echo $DEVICE") != "gpu\n") GTEST_SKIP() << "takes minutes on a CPU; set GPUPRIMES_DEVICE=gpu";
  expect_answer("count 1e8 --algorithm trial --device gpu", "5761455\n");
  expect_answer("sum 1e11 --device gpu", "201467077743744681014\n");
}

TEST_F(Questions, SumsPass64Bits) {
  expect_answer("sum 2e6", "142913828922\n");
  // 2^64 less 59, 83 and 95.
  expect_answer("sum 2^64-100 2^64-1", "55340232221128654611\n");
  expect_answer("sum 2^64-100 2^64-1 --every 2^64-60",
                "18446744073709551556 36893488147419103054\n18446744073709551615 55340232221128654611\n");
}

TEST_F(Questions, GroupsClassesAndTables) {
  expect_answer("list 20 --tuplets 3", "5 7 11\n7 11 13\n11 13 17\n13 17 19\n");
  expect_answer("list 230 --pattern 0,210", "13 223\n17 227\n19 229\n");
  expect_answer("list 30 --mod 4 --residue 1", "5\n13\n17\n29\n");
  expect_answer("sum 30 --mod 4 --residue 1", "64\n");
  expect_answer("count 26861 --mod 4", "1 1473\n2 1\n3 1472\n");
  expect_answer("count 25 --every 10", "10 4\n20 8\n25 9\n");
  expect_answer("count 20 --mod 4 --every 10", "10 1 1\n10 2 1\n10 3 2\n20 1 3\n20 2 1\n20 3 4\n");
  expect_answer("count 31 --tuplets 2 --every 15", "15 3\n30 4\n31 5\n");
  expect_answer("count 31 --tuplets 2 --mod 4", "1 3\n3 2\n");
}

TEST_F(Questions, Gaps) {
  expect_answer("gaps 100", "1 2 3\n2 3 5\n4 7 11\n6 23 29\n8 89 97\n");
  expect_answer("gaps 40 --min 6", "6 23 29\n6 31 37\n");
  expect_answer("gaps 30 --histogram", "1 1 2\n2 4 3\n4 3 7\n6 1 23\n");
}

TEST_F(Questions, GapsStopAtALimit) {
  expect_outcome(run("gaps --limit 3"), 0, "1 2 3\n2 3 5\n4 7 11\n", "Found 3 record gaps from 0 ");
  expect_outcome(run("gaps 10 --limit 3"), 0, "1 2 3\n2 3 5\n", "Found 2 record gaps in 0..10 ");
  expect_answer("gaps --from 24 --min 6 --limit 2", "6 31 37\n6 47 53\n");
  expect_answer("gaps 30 --histogram --limit 2", "1 1 2\n2 4 3\n");
  for (const std::string kind : {"", " --min 2", " --histogram"})
    expect_answer("gaps 100 --limit 0" + kind, "");
}

TEST_F(Questions, GapsHaveAMerit) {
  expect_answer("gaps 12 --merit", "1 2 3 1.4427\n2 3 5 1.8205\n4 7 11 2.0556\n");
  expect_answer("gaps 6 30 --histogram --merit --format csv",
                "gap,count,first_lower,merit\n2,2,11,0.8341\n4,3,7,2.0556\n6,1,23,1.9136\n");
  expect_answer("gaps 1693182318746000 --dist 2000 --min 1000 --merit --format json | sed -n 2p",
                R"({"gap":"1132","lower":"1693182318746371","upper":"1693182318747503","merit":32.2825})"
                "\n");
}

TEST_F(Questions, SinglePrimes) {
  expect_answer("nth 1", "2\n");
  expect_answer("nth 1e6", "15485863\n");
  expect_answer("nth 2 --after 7", "13\n");
  expect_answer("next 7", "11\n");
  expect_answer("prev 2^64-1", "18446744073709551557\n");
  expect_failure("prev 2", 1, "no prime below 2");
  expect_failure("next 2^131072-2", 1, "no prime");
  expect_failure("nth 2 --after 2^131072-2", 1, "fewer than 2 primes");
}

TEST_F(Refusals, NameTheCause) {
  const std::pair<const char*, const char*> cases[] = {
      {"count 2^131072-101 --dist 1000", "at most 100"},
      {"count 100 10", "FIRST (100) is above LAST (10)"},
      {"count 10 20 30", "'30' is a spare"},
      {"count 10 20 --dist 5", "'20' is a spare"},
      {"--n 10 20", "'20' is a spare"},
      {"--n 10 --from 20", "above"},
      {"list 7 10 --from 5", "--from gives FIRST"},
      {"count", "needs a range"},
      {"next --limit 2", "exactly one number"},
      {"count -5", "'-5' is negative"},
      {"--n -1", "--n '-1' is negative"},
      {"--n 2^131072", "above the largest"},
      {"--n ''", "empty"},
      {"count ''", "empty"},
      {"nth 0", "from 1"},
      {"100", "gpuprimes list 100"},
      {"-q", "give a command"},
      {"cuont 10", "did you mean count?"},
      {"is-prme 7", "did you mean is-prime?"},
      {"count 10 --devcie cpu", "did you mean --device?"},
      {"-n 10", "did you mean --n?"},
      {"count 10 --format jsno", "did you mean json?"},
      {"count 10 --threads", "--threads needs a value"},
      {"count 10 -o --quiet", "--output needs a value"},
      {"count 10 --verify=no", "takes no value"},
      {"count 10 --mod 3 --mod 4", "more than once"},
      {"count 10 --limit 3", "does not apply to count; it is for list"},
      {"list 10 --algorithm gourdon", "does not apply"},
      {"count 10 --algorithm gourdon --tuplets 2", "does not apply"},
      {"count 10 --algorithm gourdon --mod 131", "at most 128"},
      {"count 1e27+1", "up to 1e27"},
      {"sum 1e23", "up to 1e22"},
      {"sum 10 --tuplets 2", "does not apply"},
      {"count 10 --format u64", "does not apply"},
      {"sum 10 --mod 4", "needs --residue"},
      {"list 10 --mod 4", "needs --residue"},
      {"count 10 --residue 1", "needs --mod"},
      {"count 10 --tuplets 2 --pattern 0,2", "combined"},
      {"count 10 --tuplets 0", "2 to 21"},
      {"count 10 --tuplets 2^32+2", "2 to 21"},
      {"count 10 --pattern 0,,2", "empty"},
      {"list 10 --pattern 2,4 --format json", "0"},
      {"gaps 10 --min 2 --histogram", "combined"},
      {"count 10 --format bfile", "add --every"},
      {"count 10 --every 5 --mod 4 --format bfile", "--residue"},
      {"gaps 10 --histogram --format bfile", "cannot hold --histogram"},
      {"gaps 10 --merit --format bfile", "cannot hold --merit"},
      {"nth 10 --format bfile", "does not apply"},
      {"list 10 --first-index 5", "needs --format bfile"},
      {"list 10 --format bfile --first-index 2^128-2", "at most 2^128-2^64"},
      {"list 10 --format npy", "needs -o"},
      {"list 10 --checkpoint saved", "need -o"},
      {"count 10 --every 2 --checkpoint saved", "need -o"},
      {"count 10 --checkpoint-every 1", "needs --checkpoint"},
      {"count 10 -o same --checkpoint ./same", "two files"},
      {"factor --input same --report same", "two files"},
      {"is-prime 7 --check --filter", "combined"},
      {"factor 7 --input numbers", "combined"},
      {"bench 2^64 --dist 10", "below 2^64"},
      {"count 10 --threads 2^64+1", "--threads '2^64+1' is above"},
      {"count 10 --max-memory 2^64+2^30", "2^64-1"},
      {"count 10 --pattern 0,2^64+2", "2^64-1"},
      {"count 10 --mod 2^64+4", "at most 4194304"},
      {"count 10 --tuplets 2^64+2", "2 to 21"},
      {"list 2^64-100 2^64 --format u64", "64 bits"},
      {"list --from 2^64 --limit 5 --format npy -o primes", "64 bits"},
      {"gaps --from 5 --histogram", "end of a range"},
      {"gaps --limit 3 --histogram", "a range"},
      {"bench cont-1e9", "did you mean count-1e9?"},
      {"bench list-1e8 --algorithm gourdon", "does not apply"},
      {"selftest 5", "spare"}};
  for (const std::pair<const char*, const char*>& refused : cases)
    expect_failure(refused.first, 2, refused.second);
  for (const char* option :
       {"threads", "local-size", "groups", "every", "mod", "max-memory", "local-memory"}) {
    expect_failure(std::string("count 10 --") + option + " 0", 2, "cannot be 0");
  }
  EXPECT_EQ(files(), "\n");
}

TEST_F(Refusals, NameTheCommandThatDoesItHere) {
  const std::pair<const char*, const char*> cases[] = {
      {"1000 -n", "nth 1000"},
      {"10 100 --nth-prime", "nth 10 --after 100"},
      {"100 -p", "list 100"},
      {"100 200 --print=3", "list 100 200 --tuplets 3"},
      {"1e6 -c2", "count 1e6 --tuplets 2"},
      {"count 1e6 -t 1", "count 1e6 --device host --threads 1"},
      {"1e6 -d1000 -q", "count 1e6 --dist 1000 --quiet"},
      {"100 200", "count 100 200"},
      {"list 100..200", "list 100 200"},
      {"'(1+2)*3' -p -o \"it's; x\"", R"(list '(1+2)*3' --output 'it'\''s; x')"},
      {"devices", "--info"},
      {"count 100 --mod 10 --residue 1,7", "count 100 --mod 10"},
      {"list 100 --mod 10 --residue 1,7", "list 100 --mod 10 --residue 1"}};
  for (const std::pair<const char*, const char*>& hinted : cases) {
    const std::string command = std::string("gpuprimes ") + hinted.second;
    expect_failure(hinted.first, 2, command + "\n");
    EXPECT_EQ(shell(command).code, 0) << command;
  }
  expect_failure("-t 1", 2, "--device host --threads 1");
  expect_failure("factor 10 -c", 2, "see gpuprimes --help");
}

TEST_F(Refusals, AMissingDeviceIsNeverReplaced) {
  expect_failure("count 10 --device no-such-device", 3, "no-such-device");
  expect_failure("factor 10 --device 999", 3, "999");
  expect_outcome(shell("GPUPRIMES_DEVICE=no-such-device gpuprimes count 10"), 3, "", "no-such-device");
  EXPECT_EQ(printed("GPUPRIMES_DEVICE=no-such-device gpuprimes count 10 --device HOST"), "4\n");
}

TEST_F(Help, CoversEveryCommandAndOption) {
  expect_failure("", 2, "gpuprimes --n 500000");
  EXPECT_TRUE(printed("gpuprimes --version").starts_with("gpuprimes 2."));
  for (const char* page : {"--help", "--generate man | tr -d '\\\\'", "--generate bash", "--generate zsh"}) {
    const std::string text = printed(std::string("gpuprimes ") + page);
    for (const cli::OptionSpec& option : cli::options())
      EXPECT_NE(text.find(option.name), std::string::npos) << option.name;
    for (const std::string_view name : cli::command_names())
      EXPECT_NE(text.find(name), std::string::npos) << name;
  }
  EXPECT_NE(printed("gpuprimes --help").find("cpu and host are both the"), std::string::npos);
  const std::string gaps = printed("gpuprimes gaps -h");
  EXPECT_NE(gaps.find("--histogram"), std::string::npos);
  EXPECT_EQ(gaps.find("--tuplets"), std::string::npos);
}

TEST_F(Help, BashCompletes) {
  const auto completions = [&](const std::string& line) {
    return printed("source <(gpuprimes --generate bash); COMP_WORDS=(" + line +
                   "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _gpuprimes; echo ${COMPREPLY[@]}");
  };
  EXPECT_EQ(completions("gpuprimes co"), "count\n");
  EXPECT_EQ(completions("gpuprimes gaps 100 --m"), "--min --min-merit --merit --max-memory\n");
  EXPECT_EQ(completions("gpuprimes count --algorithm t"), "trial test\n");
}

TEST_F(Help, ZshCompletes) {
  if (lacks("command -v zsh")) GTEST_SKIP() << "needs zsh";
  EXPECT_EQ(printed(R"(zsh -fc 'compdef() {}; compadd() { echo $@ }; source <(gpuprimes --generate zsh)
                                words=(gpuprimes factor --input-format ""); CURRENT=4; _gpuprimes')"),
            "-- text u64 hex\n");
}

TEST_F(Tools, InfoDescribesEachDevice) {
  if (lacks("command -v jq")) GTEST_SKIP() << "needs jq";
  expect_answer(
      "--info --format json | jq -c '[.schema, ([.platforms[].devices[]][0] | .index, keys_unsorted)]'",
      R"([1,0,["index","name","vendor","version","type","global_memory_bytes","local_memory_bytes",)"
      R"("max_work_item_dimensions","max_work_item_sizes","max_work_group_size","compute_units",)"
      R"("driver_version","available","compiler_available"]])"
      "\n");
  const std::string name =
      printed("gpuprimes --info --format json | jq -r '[.platforms[].devices[]][0].name'");
  EXPECT_NE(printed("gpuprimes --info").find("Device 0: " + name), std::string::npos);
}

TEST_F(Tools, BenchHasARowForEachWorkloadDeviceAndAlgorithm) {
  if (lacks("command -v jq")) GTEST_SKIP() << "needs jq";
  expect_answer(
      "bench trial-500k 1e6 --dist 1e6 --device host,$DEVICE --algorithm trial,sieve --repeats 2 --warmup 0 "
      "--format json | jq -c '[.schema, (.rows | length), ([.rows[].result] | unique), all(.rows[]; "
      ".min_seconds <= .median_seconds and .median_seconds <= .max_seconds and .speedup > 0)]'",
      R"([1,8,["41538 primes in 279748 bytes to 499979","70435"],true])"
      "\n");
  expect_answer("bench --list | grep -c '^count-1e12 '", "1\n");
  expect_answer("bench factor-1e4 --device host --repeats 1 --format csv | cut -d, -f1,2,5",
                "workload,device,algorithm\nfactor-1e4,host,test\n");
}

TEST_F(Tools, TheDefaultBenchChecksOut) {
  expect_outcome(shell("gpuprimes bench --device host --repeats 1 --warmup 0 | grep -c 'x .* host$'"), 0,
                 "5\n", "Every answer was checked");
}

}  // namespace
}  // namespace gpuprimes::test
