#include "api/wide_scans.hpp"

#include "math/wide_primality.hpp"

namespace gpuprimes {
namespace {

// With a larger modulus a frame holds one start at most, which is then a scan of its own.
constexpr u128 kLargestScannedModulus = Frame::kWidest;

// Whether some member always has a factor, and so is prime only if it is that factor.
bool has_forced_factor(const WideMatches& matches) {
  if (!Selection{matches.patterns}.starts_within({kMax32, kMax64})) return true;
  return std::ranges::all_of(matches.patterns, [&](const Pattern& pattern) {
    return has_member_sharing_factor(pattern, matches.modulus, matches.residue);
  });
}

}  // namespace

WideMatches WideMatches::of(WideRange range, const WideFilter& filter, bool proves) {
  const Constellation constellation = Constellation::of(filter);
  return {{from_public(range.first), from_public(range.last)},
          Selection::of({filter.tuplets, filter.pattern}).patterns,
          constellation.modulus,
          constellation.residue,
          proves && (from_public(range.last) >= kFirstUnproven || filter.forms.size() > 1),
          filter.forms.size() > 1 ? constellation.patterns.front() : Forms{}};
}

Constellation WideMatches::constellation() const {
  return {forms.empty() ? forms_of(patterns) : std::vector<Forms>{forms}, reach(), modulus, residue, proves};
}

std::optional<Numbers128> WideMatches::piece_from(u128 start) const {
  require_state(start >= range.first && start <= range.last);
  const bool is_lone = modulus > kLargestScannedModulus;
  const u128 behind = start % modulus;
  const u128 skipped = is_lone ? residue - behind + (residue < behind ? modulus : 0) : 0;
  if (range.last - start < skipped || range.last - start - skipped < reach()) return std::nullopt;
  start += skipped;
  if (start > std::max<u128>(modulus, kMax32) && has_forced_factor(*this)) return std::nullopt;
  if (is_lone) return Numbers128{start, start + reach()};
  if (start + reach() <= kMax64) return Numbers128{start, std::min<u128>(range.last, kMax64)};
  return Numbers128{start, start + std::min<u128>(range.last - start, Frame::kWidest)};
}

Scan WideMatches::scan_of(Numbers128 piece, uint64_t period) const {
  const Frame frame = Frame::for_numbers(piece.first, piece.last, proves, period);
  Scan scan{{frame.position(piece.first), frame.position(piece.last)},
            {.patterns = patterns, .frame = frame}};
  if (modulus > kLargestScannedModulus) return scan;
  scan.selection.modulus = low_half(modulus);
  scan.selection.residue = low_half((residue + modulus - frame.origin % modulus) % modulus);
  return scan;
}

ProgressTracker::Scope enter_piece(Run& run, Numbers128 piece, Numbers128 whole, uint64_t found_before) {
  const double numbers = static_cast<double>(whole.last - whole.first) + 1;
  run.progress().begin_piece(piece.first, found_before);
  return run.progress().within({static_cast<double>(piece.first - whole.first) / numbers,
                                (static_cast<double>(piece.last - whole.first) + 1) / numbers});
}

uint64_t for_each_scan(
    Run& run, const WideMatches& matches, uint64_t limit,
    const std::function<uint64_t(const Scan&, uint64_t earlier, uint64_t wanted)>& ask_piece) {
  WideProgress progress{.next = matches.range.first};
  run.repeat(progress, [&](WideProgress& state) {
    if (state.finished || state.found >= limit) return false;
    const std::optional<Numbers128> piece = matches.piece_from(state.next);
    if (!piece) return false;
    const ProgressTracker::Scope scope = enter_piece(run, *piece, matches.range, low_half(state.found));
    state.found += ask_piece(matches.scan_of(*piece), low_half(state.found), limit - low_half(state.found));
    state.pass(*piece, matches);
    return true;
  });
  return low_half(progress.found);
}

}  // namespace gpuprimes
