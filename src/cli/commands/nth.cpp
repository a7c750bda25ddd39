#include "cli/commands/commands.hpp"
#include "cli/refusal.hpp"
#include "cli/run.hpp"

namespace gpuprimes::cli {

int nth_command(const Arguments& arguments) {
  const uint64_t n = arguments.only_number();
  if (n == 0) refuse("nth counts from 1, so N cannot be 0; nth 1 gives 2");
  const uint64_t after = arguments.number("--after").value_or(0);

  Run run(arguments, Run::Delivery::at_the_end);
  run.results().describe("n", std::to_string(n));
  run.results().describe("after", std::to_string(after));
  return run.finish_search(run.engine().nth(n, after),
                           fmt::format("fewer than {} primes lie between {} and 2^64", n, after));
}

}  // namespace gpuprimes::cli
