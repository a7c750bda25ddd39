// What the questions of C share, whichever kind of number they take.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "api/c/handle.hpp"
#include "core/errors.hpp"
#include "math/patterns/constellation.hpp"

namespace gpuprimes::c_api {

template <typename Question>
gpuprimes_status ask(gpuprimes_engine* handle, const Question& question) {
  return guarded(handle, [&] {
    Engine& engine = handle->opened();
    question(engine);
    handle->is_probable = engine.last_run().is_probable;
  });
}

inline Table table_of(const gpuprimes_wide_table& table) {
  return {table.sums != 0, from_c(table.every), table.modulus, from_c(table.powers)};
}

inline bool has_filter(const gpuprimes_engine& handle) {
  return handle.filter.members() != 1 ||
         (!handle.filter.forms.empty() && handle.filter.forms.front() != LinearForm{}) ||
         handle.filter.residue_class.value_or(ResidueClass{}).modulus != 1;
}

inline void refuse_filter(const gpuprimes_engine& handle) {
  require_argument(!has_filter(handle),
                   "gaps are between all primes; clear the filter first, with gpuprimes_set_tuplets and "
                   "gpuprimes_set_residue_class");
}

inline std::optional<Integer> start_of(const std::vector<Integer>& members) {
  return members.empty() ? std::nullopt : std::optional(members.front());
}

/// The start of the nth match that lies above `after`, and ends by `last`.
inline std::optional<Integer> nth_start(gpuprimes_engine& handle, const Integer& n, const Integer& after,
                                        const Integer& last) {
  const IntegerRange above =
      after < last ? IntegerRange{after + 1, last} : range_without_match(handle.filter);
  return start_of(handle.opened().nth_match(n, above, handle.filter));
}

/// The nearest prime, or the start of the nearest match.
inline std::optional<Integer> next_start(gpuprimes_engine& handle, const Integer& above,
                                         const Integer& last) {
  // Engine::next has no end, which matters only near `last`.
  const bool may_pass_last = (last - above).fits_word();
  return has_filter(handle) || may_pass_last ? nth_start(handle, 1, above, last)
                                             : handle.opened().next(above);
}

inline std::optional<Integer> prev_start(gpuprimes_engine& handle, const Integer& below) {
  if (!has_filter(handle)) return handle.opened().prev(below);
  return start_of(handle.opened().last_match(range_below(below, handle.filter), handle.filter));
}

/// Passes a block on to a receiver of C.
template <typename Item>
void deliver(gpuprimes_engine& handle, int (*receive)(const Item*, size_t, void*), void* context,
             std::span<const Item> block) {
  handle.is_probable = handle.opened().last_run().is_probable;
  if (!block.empty() && receive(block.data(), block.size(), context) == 0)
    throw Error(ErrorKind::cancelled, "the receiver cancelled the listing");
}

}  // namespace gpuprimes::c_api
