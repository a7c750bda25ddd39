#include "questions/matches.hpp"

#include <fmt/format.h>

#include "math/primality/wide_primality.hpp"

namespace gpuprimes {
namespace {

// With a larger modulus a frame holds one start at most, which is then a scan of its own.
constexpr u128 kLargestScannedModulus = Frame::kLongest;

}  // namespace

Matches Matches::of(const IntegerRange& range, const Filter& filter, bool prove) {
  const Constellation constellation = Constellation::of(filter);
  if (checked_size(range.first) > checked_size(range.last)) {
    throw Error(ErrorKind::invalid_argument,
                fmt::format("the range starts at {}, above its end {}; give the smaller number first",
                            brief_text(range.first), brief_text(range.last)));
  }
  const bool has_forms = !constellation.has_offsets();
  return {range,
          patterns_of(filter),
          constellation.modulus,
          constellation.residue,
          prove && (range.last >= kFirstUnproven || has_forms),
          has_forms ? constellation.patterns.front() : Forms{},
          filter.consecutive};
}

// No search gets through 2^126 starts, and shorter numbers are quicker to work with than the largest.
Matches Matches::for_limited_search() && {
  is_open = range.last == largest_number();
  if (is_open) range.last = std::clamp<Integer>(range.first + (modulus << 126), kMax128, largest_number());
  return std::move(*this);
}

Integer Matches::largest_member_through(const Integer& last) const {
  if (!forms.empty()) return constellation().bound_on_members(range.first, last);
  // Below this the bound changes no answer's certainty, and is not worth working out.
  if (last < kFirstUnproven || is_every_prime() || !constellation().is_finite()) return last;
  return std::min(last, constellation().first_sieved_start() + reach());
}

Matches Matches::starting_at(const Starts& starts) const {
  Matches some = *this;
  some.range = {starts.first, starts.first + modulus * (starts.count - 1) + reach()};
  return some;
}

Constellation Matches::constellation() const {
  return {forms.empty() ? forms_of(patterns) : std::vector<Forms>{forms},
          reach(),
          modulus,
          residue,
          proves,
          consecutive};
}

std::optional<Numbers> Matches::piece_from(const Integer& first) const {
  require_state(first >= range.first && first <= range.last);
  const bool is_lone = modulus > kLargestScannedModulus;
  const Integer next = is_lone ? first + (residue + modulus - first % modulus) % modulus : first;
  if (next + reach() > range.last) return std::nullopt;
  if (next > std::max<Integer>(modulus, kMax32) && !is_every_prime() && constellation().is_finite())
    return std::nullopt;
  // A device would pass over every number to find that out.
  if (modulus != 1 && constellation().starts_within(next, range.last).count == 0) return std::nullopt;
  const u128 start = to_u128(next);
  const u128 last = scanned().last;
  if (is_lone) return Numbers{start, start + reach()};
  if (start + reach() <= kMax64) return Numbers{start, std::min<u128>(last, kMax64)};
  return Numbers{start, start + std::min<u128>(last - start, Frame::kLongest)};
}

Scan Matches::scan_of(Numbers piece, uint64_t period) const {
  const Frame frame = Frame::for_numbers(piece.first, piece.last, proves, period);
  Scan scan{{frame.position(piece.first), frame.position(piece.last)},
            {.patterns = patterns, .frame = frame}};
  if (modulus > kLargestScannedModulus) return scan;
  scan.selection.modulus = modulus.to_word();
  scan.selection.residue = ((residue + modulus - frame.origin % modulus) % modulus).to_word();
  return scan;
}

ProgressTracker::Scope enter_piece(Run& run, const IntegerRange& piece, const IntegerRange& whole,
                                   uint64_t found_before) {
  const Integer numbers = whole.last - whole.first + 1;
  run.progress().begin_piece(piece.first, found_before);
  return run.progress().within(
      {real_ratio(piece.first - whole.first, numbers), real_ratio(piece.last - whole.first + 1, numbers)});
}

void require_within_limits(bool proves, const Integer& largest) {
  require_argument(largest.bits() <= kMostBits, "a member of a group can have at most 131072 bits");
  require_argument(!proves || !is_big(largest),
                   "primes are proved only below 2^128; above that they can only be tested");
}

uint64_t for_each_scan(
    Run& run, const Matches& matches, uint64_t limit,
    const std::function<uint64_t(const Scan&, uint64_t earlier, uint64_t wanted)>& ask_piece) {
  RowProgress progress{.next = matches.range.first};
  run.repeat("scans", progress, [&](RowProgress& state) {
    if (state.finished || state.found >= limit) return false;
    const std::optional<Numbers> piece = matches.piece_from(state.next);
    if (!piece) return false;
    const ProgressTracker::Scope scope =
        enter_piece(run, {piece->first, piece->last}, matches.range, low_half(state.found));
    state.found += ask_piece(matches.scan_of(*piece), low_half(state.found), limit - low_half(state.found));
    state.pass(*piece, matches);
    return true;
  });
  return low_half(progress.found);
}

}  // namespace gpuprimes
