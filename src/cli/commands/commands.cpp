#include "cli/commands/commands.hpp"

#include <algorithm>
#include <string_view>

namespace gpuprimes::cli {
namespace {

struct Command {
  std::string_view name;
  int (&run)(const Arguments&);
};

constexpr Command kFunctions[] = {
    {"list", list_command},   {"count", count_command},       {"sum", sum_command},
    {"gaps", gaps_command},   {"nth", nth_command},           {"next", next_command},
    {"prev", prev_command},   {"is-prime", is_prime_command}, {"factor", factor_command},
    {"bench", bench_command}, {"tune", tune_command},         {"selftest", selftest_command},
    {"--info", info_command},
};

static_assert(std::ranges::equal(kFunctions, commands(), {}, &Command::name, &CommandSpec::name),
              "each command of the grammar needs its function here, in the same order");

}  // namespace

int run_command(const Arguments& arguments) {
  return std::ranges::find(kFunctions, arguments.command->name, &Command::name)->run(arguments);
}

}  // namespace gpuprimes::cli
