#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

#include <gtest/gtest.h>

#include "support/process.hpp"

namespace gpuprimes::test {

/// Whether the program under test starts the Windows one under Wine. Its input is then a pipe of Windows if
/// WINDOWS_PIPE is set.
inline bool on_windows() { return std::getenv("GPUPRIMES_WINDOWS_PROGRAM") != nullptr; }

/// Runs bash commands in an empty folder. In them `gpuprimes` is the program under test, with its default
/// device, and $DEVICE is the device that the tests were asked to use.
class Program : public testing::Test {
 protected:
  void SetUp() override {
    std::string name = (std::filesystem::temp_directory_path() / "gpuprimes-test-XXXXXX").string();
    ASSERT_NE(mkdtemp(name.data()), nullptr);
    folder_ = name;
    std::filesystem::create_directory(folder_ / "work");
    const char* program = std::getenv("GPUPRIMES_PROGRAM");
    std::filesystem::create_symlink(std::filesystem::absolute(program != nullptr ? program : BUILT_PROGRAM),
                                    folder_ / "gpuprimes");
  }

  void TearDown() override { std::filesystem::remove_all(folder_); }

  [[nodiscard]] std::vector<std::string> in_bash(const std::string& script) const {
    return {"bash", "-c",
            R"(set -o pipefail; cd "$0/work" || exit; PATH=$0:$PATH; DEVICE=${GPUPRIMES_DEVICE:-cpu}
                             unset GPUPRIMES_DEVICE; )" +
                script,
            folder_.string()};
  }

  [[nodiscard]] Outcome shell(const std::string& script) const { return Process(in_bash(script)).finish(); }
  [[nodiscard]] Outcome run(const std::string& arguments) const {
    return shell("exec gpuprimes " + arguments);
  }

  /// What a script prints. It must succeed.
  [[nodiscard]] std::string printed(const std::string& script) const {
    const Outcome outcome = shell(script);
    EXPECT_EQ(outcome.code, 0) << script << "\n" << outcome.err;
    return outcome.out;
  }

  void expect_answer(const std::string& arguments, const std::string& answer) const {
    EXPECT_EQ(printed("gpuprimes " + arguments), answer) << arguments;
  }

  static void expect_outcome(const Outcome& outcome, int code, const std::string& out,
                             const std::string& cause) {
    EXPECT_EQ(outcome.code, code) << outcome.err;
    EXPECT_EQ(outcome.out, out) << outcome.err;
    EXPECT_NE(outcome.err.find(cause), std::string::npos) << "no \"" << cause << "\" in: " << outcome.err;
  }

  void expect_failure(const std::string& arguments, int code, const std::string& cause) const {
    SCOPED_TRACE(arguments);
    expect_outcome(run(arguments), code, "", cause);
  }

  /// CI installs every tool, so there a missing one fails the test instead of skipping it.
  [[nodiscard]] bool lacks(const std::string& probe) const {
    return std::getenv("CI") == nullptr && shell(probe).code != 0;
  }

  [[nodiscard]] std::filesystem::path path(const std::string& name) const { return folder_ / "work" / name; }
  void write_file(const std::string& name, const std::string& content) const {
    std::ofstream(path(name), std::ios::binary) << content;
  }
  [[nodiscard]] std::string read_file(const std::string& name) const {
    std::ostringstream content;
    content << std::ifstream(path(name), std::ios::binary).rdbuf();
    return content.str();
  }
  [[nodiscard]] std::string files() const { return printed("LC_ALL=C ls -A | xargs"); }

 private:
  std::filesystem::path folder_;
};

}  // namespace gpuprimes::test
