// next and prev.
#include "cli/commands/commands.hpp"
#include "cli/invocation.hpp"
#include "cli/refusal.hpp"

namespace gpuprimes::cli {
namespace {

int neighbour_command(const Arguments& arguments, bool above) {
  const uint64_t x = arguments.only_number();
  Invocation invocation(arguments, Invocation::Delivery::at_the_end);
  invocation.results().describe("x", std::to_string(x));
  if (above)
    return invocation.finish_search(invocation.engine().next(x),
                                    fmt::format("there is no prime between {} and 2^64", x));
  return invocation.finish_search(invocation.engine().prev(x), fmt::format("there is no prime below {}", x));
}

}  // namespace

int next_command(const Arguments& arguments) { return neighbour_command(arguments, true); }

int prev_command(const Arguments& arguments) { return neighbour_command(arguments, false); }

}  // namespace gpuprimes::cli
