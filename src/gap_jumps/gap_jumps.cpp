// Finds gaps of at least G without finding every prime. A prime less than G above some number shows that no
// such gap starts in between. So a worker sieves by small primes, tests backwards from G above until a number
// passes, and jumps on from there, at about two tests a jump. A jump that finds nothing is a suspect, and the
// host examines every number near it. A composite that passed could hide a gap, so either each landing gets
// the full test, or the range's pseudoprimes are found first.
#include "gap_jumps/gap_jumps.hpp"

#include <cmath>

#include "core/parallel.hpp"
#include "gap_jumps/jumps.h"

namespace gpuprimes {

void GapJumps::append_gaps(Range lowers, std::vector<Gap>& gaps, const StopCheck& check_stop) const {
  for (uint64_t from = lowers.first; from <= lowers.last && from < range.last;) {
    check_stop();
    const Range ahead = prefix({from + 1, range.last}, smallest - 1);
    if (const std::optional<uint64_t> landing = frame.last_prime_in(ahead, check_stop)) {
      from = *landing;
      continue;
    }
    const std::optional<uint64_t> upper = frame.first_prime_in({ahead.last, range.last}, check_stop);
    if (!upper) return;
    if (frame.is_prime(from, check_stop)) gaps.push_back({from, *upper});
    from = *upper;
  }
}

bool GapJumps::is_sound() const {
  return smallest >= 2 && !frame.proves && frame.integer(range.first) >= kLeastNumber && frame.holds(range) &&
         std::ranges::is_sorted(pseudoprimes) &&
         (!knows_pseudoprimes || frame.integer(range.last) < kFirstUnsieved);
}

uint64_t GapJumps::jump() const { return std::min(smallest, LONGEST_JUMP); }

// The sieve leaves one number in 22.
double GapJumps::tests_per_jump() const { return frame.spacing(range.last) / 22; }

uint64_t GapJumps::host_window() const { return is_big() ? 4 * jump() : 256 * kKiB * kWheel; }

double GapJumps::failure_rate(uint64_t planes) const {
  const double prime_share = kWheel / 8.0 / frame.spacing(range.last);
  return std::pow(1 - prime_share, static_cast<double>(jump() * planes) / kWheel);
}

uint64_t GapJumps::planes(bool on_gpu) const {
  // Fewer planes give more suspects. Examining one costs as much as ten jumps on the host, or 100,000 on a
  // GPU.
  uint64_t planes = 1;
  while (planes < 8 && failure_rate(planes) > (on_gpu ? 3e-6 : 3e-3)) planes *= 2;
  return planes;
}

PartOf<Gap> GapJumps::look_closely(Range lowers, std::vector<uint64_t> suspects, uint64_t threads,
                                   const StopCheck& check_stop) const {
  const std::span<const uint64_t> near(
      std::ranges::lower_bound(pseudoprimes, lowers.first),
      std::ranges::upper_bound(pseudoprimes, saturating_add(lowers.last, jump())));
  for (const uint64_t pseudoprime : near) suspects.push_back(pseudoprime - std::min(pseudoprime, jump()));
  std::ranges::sort(suspects);

  std::vector<Range> places;
  uint64_t unseen = lowers.first;
  for (const uint64_t suspect : suspects) {
    const Range more{std::max(suspect, unseen), std::min(saturating_add(suspect, jump() - 1), lowers.last)};
    if (more.first > more.last) continue;
    places.push_back(more);
    if (more.last == lowers.last) break;
    unseen = more.last + 1;
  }
  const uint64_t places_worth_a_thread = is_big() ? 2 : 32;
  std::vector<std::vector<Gap>> found(places.size());
  parallel_for(places.size(), std::min(threads, places.size() / places_worth_a_thread),
               [&](uint64_t index) { append_gaps(places[index], found[index], check_stop); });
  std::vector<Gap> gaps;
  for (const std::vector<Gap>& some : found) gaps.insert(gaps.end(), some.begin(), some.end());
  return {lowers, gaps.size(), std::move(gaps)};
}

}  // namespace gpuprimes
