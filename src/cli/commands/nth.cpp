#include "cli/commands/commands.hpp"
#include "cli/commands/one_match.hpp"
#include "cli/invocation.hpp"
#include "cli/refusal.hpp"
#include "cli/syntax/search.hpp"
#include "cli/widths.hpp"

namespace gpuprimes::cli {

int nth_command(const Arguments& arguments) {
  const u128 n = arguments.only_number();
  if (n == 0) refuse("nth counts from 1, so N cannot be 0; nth 1 gives 2");
  const u128 after = arguments.number("--after").value_or(0);
  const bool is_wide = is_wide_question(arguments, n);

  const std::optional<WideFilter> filter = read_match_filter(arguments);
  Invocation invocation(arguments, Invocation::Delivery::at_the_end);
  invocation.results().describe("n", decimal_text(n));
  invocation.results().describe("after", decimal_text(after));
  if (filter) return answer_match(invocation, *filter, n, after, is_wide);
  return invocation.finish_search(
      is_wide ? native(invocation.wide_engine().nth(to_public(n), to_public(after)))
              : native(invocation.engine().nth(low_half(n), low_half(after))),
      fmt::format("fewer than {} primes lie between {} and {}", n, after, upper_end(is_wide)));
}

}  // namespace gpuprimes::cli
