// The commands whose result is a list of matches: list and random, and next and prev with --limit.
#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/commands/commands.hpp"
#include "cli/commands/estimate.hpp"
#include "cli/invocation.hpp"
#include "cli/output/console.hpp"
#include "cli/refusal.hpp"
#include "cli/syntax/query.hpp"
#include "math/patterns/constellation.hpp"

namespace gpuprimes::cli {
namespace {

bool fits_words(const Query& query) {
  return query.ends_fit_words() &&
         Constellation::of(query.filter).bound_on_members(query.first, query.last).fits_word();
}

// A binary format holds 64 bits, so a list with no end of its own goes only as far as words do.
void end_within_words(const Arguments& arguments, Query& query) {
  if (query.is_open_ended) query.last = std::max<Integer>(query.first, kMax64);
  if (!fits_words(query)) {
    refuse(
        "--format {} holds 64 bits, and these primes may have more; end the range {}below 2^64, or use text "
        "or csv",
        arguments.choice("--format"), query.filter.forms.empty() ? "" : "where all members are ");
  }
}

void require_all_within_words(const Arguments& arguments, const Invocation& invocation, const Query& query) {
  // A finite filter has no more matches anywhere, so its list is complete.
  if (query.is_open_ended && invocation.found() < query.limit &&
      !Constellation::of(query.filter).is_finite()) {
    if (!arguments.has("--limit"))
      refuse(
          "--format {} holds 64 bits, and the list goes on above them; end it at 2^64-1, or use text or csv",
          arguments.choice("--format"));
    refuse(
        "--format {} holds 64 bits, and only {} of the {} asked for lie below 2^64; lower --limit, or use "
        "text or csv",
        arguments.choice("--format"), invocation.found(),
        brief_text(arguments.number("--limit").value_or(0)));
  }
}

void write_lines(Invocation& invocation, const Query& query) {
  Results& results = invocation.results();
  const RowLayout& row = results.layout();
  const LineLayout layout{row.before_cells, std::string(row.after_row), results.format() == Format::bfile};
  const auto write = [&](std::string_view lines) { results.add_formatted(lines); };
  invocation.engine().list_lines(query.range(), layout, write, query.filter, query.limit,
                                 results.first_index());
}

// A b-file gives a group by its first member.
void begin_rows(Results& results, const Query& query) {
  const std::vector<std::string> columns =
      member_columns(results.format() == Format::bfile ? 1 : query.members());
  results.begin_rows(columns, {results.format(), columns, query.members() == 1});
}

template <typename Number>
Receiver<Number> writing_to(Results& results, size_t members) {
  return [&results, members](std::span<const Number> numbers) {
    if (results.format() == Format::bfile) {
      results.add_terms(numbers.size() / members, most_bits(numbers),
                        [numbers, members](size_t row) -> const Number& { return numbers[row * members]; });
    } else if (!is_binary(results.format())) {
      results.add_numbers(numbers);
    } else if constexpr (std::is_same_v<Number, uint64_t>) {
      results.add_words(numbers);
    } else {
      std::vector<uint64_t> words(numbers.size());
      std::ranges::transform(numbers, words.begin(), &Integer::to_word);
      results.add_words(words);
    }
  };
}

// Words are the fastest.
void write_numbers(Invocation& invocation, const Query& query) {
  Results& results = invocation.results();
  if (!fits_words(query))
    return invocation.engine().list(query.range(), writing_to<Integer>(results, query.members()),
                                    query.filter, query.limit);
  invocation.engine().list(query.range_in_words(), writing_to<uint64_t>(results, query.members()),
                           query.filter, query.limit);
}

void write_list(const Arguments& arguments, Invocation& invocation, const Query& query) {
  Results& results = invocation.results();
  invocation.commentary().set_distance(distance_upwards(query));
  begin_rows(results, query);
  const Estimate expected = estimate(query);
  if (query.limit != kEndless) results.expect_rows(expected.matches, {&expected.middle, 1});
  if (is_binary(results.format())) {
    write_numbers(invocation, query);
    require_all_within_words(arguments, invocation, query);
  } else if (results.format() == Format::hex || (results.format() == Format::bfile && query.members() != 1)) {
    write_numbers(invocation, query);
  } else {
    write_lines(invocation, query);
  }
}

}  // namespace

int list_command(const Arguments& arguments) {
  Query query = read_query(arguments);
  arguments.refuse_without("--mod", "--residue");
  if (is_binary(read_format(arguments))) end_within_words(arguments, query);

  Invocation invocation(arguments, Invocation::Delivery::streamed);
  invocation.describe(query);
  write_list(arguments, invocation, query);

  // People think of --n as searching 1..N.
  if (arguments.has("--n") && !arguments.has("--from") && !query.whole && query.last > 0) query.first = 1;
  invocation.finish(Summary{noun_of(query), part_searched(query, invocation.found())});
  return kExitSuccess;
}

int list_nearest(const Arguments& arguments, const Integer& x, const Filter& filter) {
  const bool is_above = arguments.command->name == "next";
  Query query = query_beside(x, is_above, filter, read_limit(arguments));
  if (is_binary(read_format(arguments))) end_within_words(arguments, query);
  Invocation invocation(arguments, Invocation::Delivery::streamed);
  Results& results = invocation.results();
  results.describe("x", to_string(x));
  invocation.describe_options(filter);
  invocation.commentary().set_limit(query.limit);
  if (is_above) {
    write_list(arguments, invocation, query);
  } else {
    invocation.commentary().set_distance(distance_downwards(query));
    begin_rows(results, query);
    invocation.engine().list_downwards(query.range(), writing_to<Integer>(results, query.members()), filter,
                                       query.limit);
  }
  const bool has_none = invocation.found() == 0 && query.limit != 0;
  if (has_none) results.keep_older_file_if_empty();
  invocation.finish();
  if (invocation.is_probable()) invocation.say_that_it_is_probable();
  return has_none ? kExitNo : kExitSuccess;
}

int random_command(const Arguments& arguments) {
  if (arguments.operands.empty() && !arguments.has("--bits") && !arguments.has("--from") &&
      !arguments.has("--n"))
    refuse("random needs a size or a range, as in: gpuprimes random --bits 256, or random 1e6 2e6");
  Query query = read_query(arguments);
  if (!arguments.has("--limit")) query.limit = 1;
  const std::optional<uint64_t> seed = arguments.setting("--seed");
  arguments.refuse_without("--mod", "--residue");
  if (is_binary(read_format(arguments))) end_within_words(arguments, query);

  Invocation invocation(arguments, Invocation::Delivery::streamed);
  Results& results = invocation.results();
  invocation.describe(query);
  invocation.commentary().set_endless();
  begin_rows(results, query);
  results.expect_rows(static_cast<double>(query.limit), {&query.last, 1});
  invocation.engine().random(query.range(), writing_to<Integer>(results, query.members()), query.filter,
                             query.limit, seed);
  const bool has_none = invocation.found() < query.limit;
  if (has_none) results.keep_older_file_if_empty();
  const std::string place = arguments.has("--bits")
                                ? fmt::format("of {} bit{}", query.first.bits(), query.first == 1 ? "" : "s")
                                : part_searched({query.first, query.last});
  invocation.finish(Summary{noun_of(query), place});
  if (has_none)
    print_problem(fmt::format("there is no {} {}", arguments.has("--mod") ? "match" : noun_of(query), place));
  return has_none ? kExitNo : kExitSuccess;
}

}  // namespace gpuprimes::cli
