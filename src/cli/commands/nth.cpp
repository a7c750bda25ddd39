#include "cli/commands/commands.hpp"
#include "cli/invocation.hpp"
#include "cli/refusal.hpp"

namespace gpuprimes::cli {

int nth_command(const Arguments& arguments) {
  const uint64_t n = arguments.only_number();
  if (n == 0) refuse("nth counts from 1, so N cannot be 0; nth 1 gives 2");
  const uint64_t after = arguments.number("--after").value_or(0);

  Invocation invocation(arguments, Invocation::Delivery::at_the_end);
  invocation.results().describe("n", std::to_string(n));
  invocation.results().describe("after", std::to_string(after));
  return invocation.finish_search(invocation.engine().nth(n, after),
                                  fmt::format("fewer than {} primes lie between {} and 2^64", n, after));
}

}  // namespace gpuprimes::cli
