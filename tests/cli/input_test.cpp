// Titles, columns and arrays in the input of is-prime and factor.
#include <fmt/format.h>

#include "cli/program_fixture.hpp"

namespace gpuprimes::test {
namespace {

class Input : public Program {
 protected:
  /// `numbers` are those that get an answer. Standard error holds `said`, or nothing if that is empty.
  void expect_read(const std::string& content, const std::string& options, const std::string& numbers,
                   int code, const std::string& said = "") const {
    SCOPED_TRACE(content + " " + options);
    write_file("f", content);
    const Outcome outcome =
        shell("gpuprimes is-prime --input f " + options + " | cut -d: -f1 | xargs echo -n");
    expect_outcome(outcome, code, numbers, said);
    EXPECT_EQ(outcome.err.empty(), said.empty()) << outcome.err;
  }

  static std::string array(const std::string& type, const std::string& shape, const std::string& items,
                           const std::string& fortran_order = "False") {
    const std::string header =
        "{'descr': '" + type + "', 'fortran_order': " + fortran_order + ", 'shape': (" + shape + "), }\n";
    return std::string("\x93NUMPY\x01\0", 8) + static_cast<char>(header.size()) + '\0' + header + items;
  }
};

TEST_F(Input, SkipsTitlesAndFooters) {
  expect_read("Primes below 100\n======\n\nprime\n2\n3\n", "", "2 3", 0,
              "line 1: 'Primes below 100' was skipped");
  expect_read("2\n3\nEnd of list\n", "", "2 3", 0, "line 3: 'End of list' was skipped");
  expect_read(
      "\xef\xbb\xbf\xc3\x9c"
      "bersicht, 2024\r\n2\r\n(end)",
      "-q", "2", 0);
  expect_read("Primes below 100\n2 3 5\n", "-q", "2 3 5", 0);
}

TEST_F(Input, ReportsTextThatMayBeData) {
  expect_read("2\nabc\n\n3\n", "-q", "2 3", 2, "line 2: 'abc'");
  expect_read("2\n3\nTotal 2\n", "-q", "2 3", 2, "line 3: 'Total 2'");
  expect_read("12x4\n7\n", "-q", "7", 2, "'12x4'");
  expect_read("p = [2, 3,\n5]\n", "-q", "5", 2, "'p = [2, 3,'");
  expect_read("NaN\n7\n", "-q", "7", 2, "'NaN'");
  expect_read("prime\nabout 2\n7\n", "-q", "2 7", 2, "'about'");
  expect_read("#N/A\n7\n", "-q", "7", 2, "'#N/A'");
  expect_read("Only a title\n", "-q", "", 2, "'Only a title'");
}

TEST_F(Input, AsksForAColumn) {
  expect_read("index,prime\n1,2\n", "", "1 2", 2, "'index', 'prime'; choose one with --column");
  expect_read("index prime\n1 2\n", "", "1 2", 2, "--column");
  expect_read(",prime\n0,2\n", "", "0 2", 2, "--column");
  expect_read("# A001262\n1 3277\n2 4033\n3 4681\n", "-q", "1 3277 2 4033 3 4681", 0, "--column 2");
  expect_read("3 5\n5 7\n11 13\n", "", "3 5 5 7 11 13", 0);
  expect_read("1\n2\n3\n", "", "1 2 3", 0);
}

TEST_F(Input, ReadsOneColumn) {
  for (const std::string table :
       {"index,prime\n26,101\n27,103\n", "A prime list\n\"index\";\"Prime\"\r\n26;\"101\"\r\n27;103\r\nEnd",
        "\tprime\n26\t101\n27\t103\n", "  n  prime\n 26    101\n 27    103 # last\n",
        "#,prime\n26, 101\n27, 103",
        "name,prime,note\nAda #1,101,\"a, \"\"b\"\"\n2,3\"\nBob,,\n,103,5\" disk\n"}) {
    expect_read(table, "-q --column prime", "101 103", 0);
    expect_read(table, "-q --column 2", "101 103", 0);
  }
  expect_read("Top 10\n1 3277\n2 4033\n", "-q --column 2", "3277 4033", 0);
  expect_read("Ada 97\nBob 101\n", "--column 2", "97 101", 0);
  expect_read("Total recall,97\nTom,5\nTotal,102\n", "--column 2", "97 5", 0, "'Total,102' was skipped");
  expect_read("1\t\n2\t101\n", "--column 2", "101", 0);
  expect_read("Ada,97\n", "--column 2", "97", 0);
  expect_read("p1,p2\n101,103\n", "--column all", "101 103", 0);
}

TEST_F(Input, RefusesAColumnThatIsUnclear) {
  expect_read("index,prime\n1,2\n", "--column p", "", 2, "'index', 'prime'");
  expect_read("1,2\n", "--column prime", "", 2, "needs a header");
  expect_read("p,p\n1,2\n", "--column p", "", 2, "several columns");
  expect_read("\"prime\"\n\"1\" 2\n", "--column prime", "", 2, "more cells");
  expect_read("1,2\n", "--column 0", "", 2, "from 1");
  expect_read("1,2\n3\n", "--column 2", "2", 2, "line 2: '3' has no column 2");
  expect_read("name,p\nAda,none\nBob,7\n", "--column 2", "7", 2, "line 2");
  expect_read("1,2\n169,1,009\n", "--column 2", "2", 2, "inside a number");
  expect_read("169 1 009\n", "--column 2", "", 2, "inside a number");
  expect_read("1 2^31 - 1\n", "--column 2", "", 2, "inside a number");
  expect_read("1;97,00\n", "--column 2", "", 2, "decimals");
}

TEST_F(Input, ReadsNumPyArrays) {
  using namespace std::string_literals;
  const std::string pairs = array("|u1", "2, 2", "\3\5\7\xfb");
  expect_read(pairs, "", "3 5 7 251", 0);
  expect_read(pairs, "--input-format u64 --column 2", "5 251", 0);
  expect_read(array(">i2", "2,", "\1\1\0\7"s), "", "257 7", 0);
  expect_read(array("<i4", "2,", "\xfb\xff\xff\xff\7\0\0\0"s), "", "7", 2, "-5 is negative");
  expect_read(array("<f8", "1,", std::string(8, '\0')), "", "", 2, "floats");
  expect_read(array("|u1", "2, 2", "\3\5\7\2", "True"), "", "", 2, "column by column");
  expect_read(array("|u1", "3,", "\3\5"), "", "3 5", 2, "after 2 of its 3");
  expect_read(array("|u1", "1,", "\3\5"), "", "3", 2, "after the end");
  expect_read(pairs, "--column 3", "", 2, "2 unnamed columns");
  expect_read(pairs.substr(0, 20), "", "", 2, "header");
}

TEST_F(Input, ReadsBackWhatListWrites) {
  for (const std::string question :
       {"3000", "2^64-1000 2^64-1", "3000 --tuplets 2", "3000 --tuplets 4", "1", "1 --tuplets 2",
        "2^64-1000 --dist 2000", "2^128-1e5 2^128-1 --tuplets 2"}) {
    const bool groups = question.find("tuplets") != std::string::npos;
    const std::string primes = printed("gpuprimes list -q " + question + " | tr ' ' '\\n'");
    const std::pair<std::string, std::string> formats[] = {
        {"text", ""}, {"csv", groups ? "--column all" : ""}, {"json", ""},
        {"npy", ""},  {"u64", "--input-format u64"},         {"bfile", "--column 2"}};
    for (const std::pair<std::string, std::string>& format : formats) {
      const bool is_wide = question.find("--dist") != std::string::npos || question.starts_with("2^128");
      if (is_wide && (format.first == "npy" || format.first == "u64")) continue;
      SCOPED_TRACE(question + " as " + format.first);
      const Outcome outcome = shell(fmt::format(
          "gpuprimes list -q -o f {0} --format {1} && gpuprimes is-prime -q --input f {2} --filter && "
          "gpuprimes is-prime -q --input f {2} --check",
          question, format.first, format.second));
      const bool only_firsts = groups && format.first == "bfile";
      expect_outcome(outcome, primes.empty() ? 1 : 0,
                     only_firsts ? printed("gpuprimes list -q " + question + " | cut -d' ' -f1") : primes,
                     "");
      EXPECT_EQ(outcome.err, "");
    }
  }
  expect_answer("list 20 --tuplets 2 --format json | gpuprimes is-prime --filter --column p2",
                "5\n7\n13\n19\n");
  expect_outcome(shell("gpuprimes list 100 200 --format json | head -n 3 | head -c -4 | gpuprimes factor"), 2,
                 "101: 101\n", "cut short");
}

}  // namespace
}  // namespace gpuprimes::test
