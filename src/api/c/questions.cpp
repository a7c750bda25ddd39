// The C functions that ask a question in words. Each converts its arguments, asks the Engine and converts the
// answer.
#include <algorithm>
#include <vector>

#include "api/c/asking.hpp"
#include "core/integers.hpp"

namespace gpuprimes::c_api {
namespace {

static_assert(GPUPRIMES_NO_LIMIT == kNoLimit);

IntegerRange range_of(gpuprimes_u128 first, gpuprimes_u128 last) { return {from_c(first), from_c(last)}; }

uint64_t to_c(uint64_t value) { return value; }
gpuprimes_u128 to_c(const Integer& value) { return {value.word(0), value.word(1)}; }
gpuprimes_u192 total_to_c(const Integer& value) { return {value.word(0), value.word(1), value.word(2)}; }
gpuprimes_wide_gap to_c(const GapOf<Integer>& gap) { return {to_c(gap.lower), to_c(gap.upper)}; }
gpuprimes_wide_gap_count to_c(const GapCountOf<Integer>& row) {
  return {row.size, row.count, to_c(row.first_lower)};
}
gpuprimes_wide_row to_c(const TableRowOf<Integer>& row) {
  return {to_c(row.x), row.residue, total_to_c(row.value)};
}

/// What passes blocks of the Engine's results on to a receiver of C.
template <typename Result, typename Item>
Receiver<Result> passing_to(gpuprimes_engine& handle, int (*receive)(const Item*, size_t, void*),
                            void* context) {
  require(receive, "receive");
  return [&handle, receive, context](std::span<const Result> block) {
    if constexpr (std::same_as<Result, Item>) {
      deliver(handle, receive, context, block);
    } else {
      std::vector<Item> items(block.size());
      std::ranges::transform(block, items.begin(), [](const Result& result) { return to_c(result); });
      deliver<Item>(handle, receive, context, items);
    }
  };
}

void store(const std::optional<Integer>& found, gpuprimes_u128& prime) {
  if (!found || is_big(*found)) throw NoSuchPrime{"there is no such prime below 2^128"};
  prime = to_c(*found);
}

template <typename Number, typename Item>
void store(const FactorizationsOf<Number>& found, std::span<Item> factors, size_t* starts) {
  std::ranges::copy(found.starts, starts);
  if (found.factors.size() > factors.size()) {
    throw Error(ErrorKind::invalid_argument,
                "factors needs a capacity of at least " + std::to_string(found.factors.size()));
  }
  std::ranges::transform(found.factors, factors.begin(), [](const Number& factor) { return to_c(factor); });
}

}  // namespace
}  // namespace gpuprimes::c_api

using namespace gpuprimes;
using namespace gpuprimes::c_api;

gpuprimes_status gpuprimes_count(gpuprimes_engine* engine, uint64_t first, uint64_t last, uint64_t* count) {
  return ask(engine, [&](Engine& opened) {
    require(count, "count");
    *count = opened.count({first, last}, engine->filter);
  });
}

gpuprimes_status gpuprimes_nth(gpuprimes_engine* engine, uint64_t n, uint64_t after, uint64_t* prime) {
  return ask(engine, [&](Engine& opened) {
    require(prime, "prime");
    const std::optional<Integer> found =
        has_filter(*engine) ? nth_start(*engine, n, after, kMax64) : opened.nth(n, after);
    if (!found || !found->fits_word()) throw NoSuchPrime{"there is no such prime below 2^64"};
    *prime = found->to_word();
  });
}

gpuprimes_status gpuprimes_list(gpuprimes_engine* engine, uint64_t first, uint64_t last,
                                gpuprimes_receiver receive, void* context) {
  return ask(engine, [&](Engine& opened) {
    opened.list({first, last}, passing_to<uint64_t>(*engine, receive, context), engine->filter);
  });
}

gpuprimes_status gpuprimes_primes(gpuprimes_engine* engine, uint64_t first, uint64_t last, uint64_t* primes,
                                  size_t capacity, size_t* count) {
  return ask(engine, [&](Engine& opened) {
    require(primes, "primes", capacity);
    require(count, "count");
    *count = 0;
    const auto append = [&](std::span<const uint64_t> block) {
      std::ranges::copy(block, primes + *count);
      *count += block.size();
    };
    opened.list({first, last}, append, engine->filter, capacity / engine->filter.members());
  });
}

gpuprimes_status gpuprimes_is_prime(gpuprimes_engine* engine, const uint64_t* numbers, size_t count,
                                    uint8_t* flags) {
  return ask(engine, [&](Engine& opened) {
    require(numbers, "numbers", count);
    require(flags, "flags", count);
    std::ranges::copy(opened.is_prime(std::span(numbers, count)), flags);
  });
}

gpuprimes_status gpuprimes_factor(gpuprimes_engine* engine, const uint64_t* numbers, size_t count,
                                  uint64_t* factors, size_t capacity, size_t* starts) {
  return ask(engine, [&](Engine& opened) {
    require(numbers, "numbers", count);
    require(factors, "factors", capacity);
    require(starts, "starts");
    store(opened.factor(std::span(numbers, count)), std::span(factors, capacity), starts);
  });
}

gpuprimes_status gpuprimes_wide_count(gpuprimes_engine* engine, gpuprimes_u128 first, gpuprimes_u128 last,
                                      gpuprimes_u128* count) {
  return ask(engine, [&](Engine& opened) {
    require(count, "count");
    *count = to_c(opened.count(range_of(first, last), engine->filter));
  });
}

gpuprimes_status gpuprimes_wide_sum(gpuprimes_engine* engine, gpuprimes_u128 first, gpuprimes_u128 last,
                                    gpuprimes_u192* sum) {
  return ask(engine, [&](Engine& opened) {
    require(sum, "sum");
    *sum = total_to_c(opened.sum(range_of(first, last), engine->filter));
  });
}

gpuprimes_status gpuprimes_wide_tabulate(gpuprimes_engine* engine, gpuprimes_u128 first, gpuprimes_u128 last,
                                         const gpuprimes_wide_table* table,
                                         gpuprimes_wide_row_receiver receive, void* context) {
  return ask(engine, [&](Engine& opened) {
    require(table, "table");
    opened.tabulate(range_of(first, last), engine->filter, table_of(*table),
                    passing_to<TableRowOf<Integer>>(*engine, receive, context));
  });
}

gpuprimes_status gpuprimes_wide_list(gpuprimes_engine* engine, gpuprimes_u128 first, gpuprimes_u128 last,
                                     uint64_t limit, gpuprimes_wide_receiver receive, void* context) {
  return ask(engine, [&](Engine& opened) {
    const Receiver<Integer> pass_on = passing_to<Integer>(*engine, receive, context);
    const auto pass_on_what_fits = [&](std::span<const Integer> members) {
      const size_t fitting = static_cast<size_t>(std::ranges::find_if(members, is_big) - members.begin());
      pass_on(members.first(fitting - fitting % engine->filter.members()));
      require_argument(fitting == members.size(),
                       "a member of a match passes 2^128; use gpuprimes_text_list");
    };
    opened.list(range_of(first, last), pass_on_what_fits, engine->filter, limit);
  });
}

gpuprimes_status gpuprimes_wide_gaps(gpuprimes_engine* engine, gpuprimes_u128 first, gpuprimes_u128 last,
                                     uint64_t at_least, uint64_t limit, gpuprimes_wide_gap_receiver receive,
                                     void* context) {
  return ask(engine, [&](Engine& opened) {
    refuse_filter(*engine);
    opened.gaps(range_of(first, last), at_least, passing_to<GapOf<Integer>>(*engine, receive, context),
                limit);
  });
}

gpuprimes_status gpuprimes_wide_record_gaps(gpuprimes_engine* engine, gpuprimes_u128 first,
                                            gpuprimes_u128 last, uint64_t limit,
                                            gpuprimes_wide_gap_receiver receive, void* context) {
  return ask(engine, [&](Engine& opened) {
    refuse_filter(*engine);
    opened.record_gaps(range_of(first, last), passing_to<GapOf<Integer>>(*engine, receive, context), limit);
  });
}

gpuprimes_status gpuprimes_wide_gap_histogram(gpuprimes_engine* engine, gpuprimes_u128 first,
                                              gpuprimes_u128 last, gpuprimes_wide_gap_count_receiver receive,
                                              void* context) {
  return ask(engine, [&](Engine& opened) {
    refuse_filter(*engine);
    const Receiver<GapCountOf<Integer>> pass_on = passing_to<GapCountOf<Integer>>(*engine, receive, context);
    pass_on(opened.gap_histogram(range_of(first, last)));
  });
}

gpuprimes_status gpuprimes_wide_nth(gpuprimes_engine* engine, gpuprimes_u128 n, gpuprimes_u128 after,
                                    gpuprimes_u128* prime) {
  return ask(engine, [&](Engine& /*opened*/) {
    require(prime, "prime");
    store(nth_start(*engine, from_c(n), from_c(after), kMax128), *prime);
  });
}

gpuprimes_status gpuprimes_wide_next(gpuprimes_engine* engine, gpuprimes_u128 above, gpuprimes_u128* prime) {
  return ask(engine, [&](Engine& /*opened*/) {
    require(prime, "prime");
    store(next_start(*engine, from_c(above), kMax128), *prime);
  });
}

gpuprimes_status gpuprimes_wide_prev(gpuprimes_engine* engine, gpuprimes_u128 below, gpuprimes_u128* prime) {
  return ask(engine, [&](Engine& /*opened*/) {
    require(prime, "prime");
    store(prev_start(*engine, from_c(below)), *prime);
  });
}

gpuprimes_status gpuprimes_wide_is_prime(gpuprimes_engine* engine, const gpuprimes_u128* numbers,
                                         size_t count, uint8_t* flags) {
  return ask(engine, [&](Engine& opened) {
    require(numbers, "numbers", count);
    require(flags, "flags", count);
    const Fetcher<Integer> fetch = [numbers](uint64_t first, std::span<Integer> piece) {
      std::ranges::transform(std::span(numbers + first, piece.size()), piece.begin(), from_c);
    };
    std::vector<uint8_t> verdicts;
    opened.is_prime(count, fetch, verdicts);
    std::ranges::copy(verdicts, flags);
  });
}

gpuprimes_status gpuprimes_wide_factor(gpuprimes_engine* engine, const gpuprimes_u128* numbers, size_t count,
                                       gpuprimes_u128* factors, size_t capacity, size_t* starts) {
  return ask(engine, [&](Engine& opened) {
    require(numbers, "numbers", count);
    require(factors, "factors", capacity);
    require(starts, "starts");
    std::vector<Integer> integers(count);
    std::ranges::transform(std::span(numbers, count), integers.begin(), from_c);
    store(opened.factor(integers), std::span(factors, capacity), starts);
  });
}
