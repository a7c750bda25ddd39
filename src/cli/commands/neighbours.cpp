// next and prev.
#include "cli/commands/commands.hpp"
#include "cli/commands/one_match.hpp"
#include "cli/invocation.hpp"
#include "cli/refusal.hpp"
#include "cli/syntax/search.hpp"
#include "cli/widths.hpp"

namespace gpuprimes::cli {
namespace {

int neighbour_command(const Arguments& arguments, bool above) {
  const u128 x = arguments.only_number();
  const bool is_wide = is_wide_question(arguments, x);
  const std::optional<WideFilter> filter = read_match_filter(arguments);
  Invocation invocation(arguments, Invocation::Delivery::at_the_end);
  invocation.results().describe("x", decimal_text(x));
  if (filter) return answer_match(invocation, *filter, above ? 1 : 0, x, is_wide);
  const auto neighbour = [above](auto& engine, auto from) {
    return native(above ? engine.next(from) : engine.prev(from));
  };
  return invocation.finish_search(
      is_wide ? neighbour(invocation.wide_engine(), to_public(x))
              : neighbour(invocation.engine(), low_half(x)),
      above ? fmt::format("there is no prime between {} and {}", x, upper_end(is_wide))
            : fmt::format("there is no prime below {}", x));
}

}  // namespace

int next_command(const Arguments& arguments) { return neighbour_command(arguments, true); }

int prev_command(const Arguments& arguments) { return neighbour_command(arguments, false); }

}  // namespace gpuprimes::cli
