#include <cmath>

#include "math/arithmetic/trial_primes.hpp"
#include "math/primality/wide_primality.hpp"
#include "plan/costs.hpp"
#include "rates/test_costs.hpp"
#include "wheel/chunks.hpp"
#include "wheel/single_starts.hpp"

namespace gpuprimes {

double jumping_seconds(const Machine& machine, const GapJumps& jumps) {
  const double bits = jumps.frame.bits(jumps.range.last);
  const double numbers = static_cast<double>(width(jumps.range));
  const double spacing = jumps.frame.spacing(jumps.range.last);
  const double planes = static_cast<double>(jumps.planes(machine.is_gpu()));
  const double jump = static_cast<double>(jumps.jump());
  const double landings = numbers / std::max(jump - 8 * spacing / planes, jump / 2);
  const TestCosts costs(machine, bits);
  const double each_landing = jumps.tests_per_jump() * costs.base_two +
                              (jumps.knows_pseudoprimes ? 0 : costs.confirmation) +
                              (machine.is_host() ? 2 * costs.waiting() : 0);
  const double jumping = numbers * planes * machine[rates::kJumpPlane] + landings * each_landing;
  // Where a jump fails, the host tests about twenty composites, or more if they are big, and three primes.
  const TestCosts on_host(machine.host(), bits);
  // A jump fails from the lower prime of each long gap, wherever the jump before it began.
  const double failures = numbers * planes / 8 / spacing * jumps.failure_rate(jumps.planes(machine.is_gpu()));
  const double looking =
      failures * ((jumps.is_big() ? jump / 10 : 20) * on_host.base_two + 3 * on_host.confirmation);
  const double windows = numbers / static_cast<double>(jumps.host_window());
  const double cores = std::pow(std::clamp(windows, 1.0, static_cast<double>(machine.threads)), kComputing);
  const double nanoseconds = machine.is_host() ? (jumping + looking) / cores
                             : machine.is_gpu()
                                 ? jumping + looking / machine.host().cores() + 4 * costs.waiting()
                                 : (jumping + looking) / machine.cores();
  return machine.serial_seconds(rates::kJumpStart) + kNano * nanoseconds;
}

double pseudoprime_seconds(const Machine& machine, const PseudoprimeSearch& search) {
  const double bits = search.frame.bits(search.range.last);
  const double root = std::exp2(bits / 2);
  const double primes = root / std::log(root + 2);
  const double testing = search.tests_from(kPseudoprimeDepth) * TestCosts(machine, bits).base_two;
  return machine.serial_seconds(rates::kOrderStart) + machine.seconds(rates::kOrderOfTwo, primes) +
         machine.seconds(rates::kOrderDepth, primes * root) + kNano * testing / machine.cores();
}

double attempts_seconds(const Machine& machine, const wheel::Search& each, const MatchOdds& odds,
                        double attempts) {
  const double one = search_seconds(each, odds, each.starts, wheel::Hardware::like(machine), 1);
  // A GPU tests the candidates of ever more attempts together.
  const double waiting =
      machine.is_gpu() ? kNano * TestCosts(machine, bits_of(each.largest_member())).waiting_in_search() : 0;
  return machine.serial_seconds(rates::kWheelStart) + waiting * std::log2(2 + attempts / 4) +
         attempts * (one - waiting) / machine.cores(kSieving);
}

double single_starts_seconds(const Machine& machine, const wheel::Search& each, const MatchOdds& odds,
                             double attempts) {
  const double bits = bits_of(each.largest_member());
  const TestCosts costs(machine, bits);
  const double members = odds.expected(each.starts) * static_cast<double>(each.constellation.members());
  const double testing =
      attempts * (odds.survival(kTrialPrimesBound) * costs.base_two + members * costs.confirmation);
  const Machine drawing{MachineKind::host, machine.is_host()
                                               ? machine.threads
                                               : std::min(machine.threads, wheel::kDrawingLanes)};
  return drawing.seconds(rates::kDrawnStart, attempts * (1 + bits / 512)) +
         kNano * (testing / machine.cores() + costs.waiting());
}

double wheel_seconds(const Machine& machine, const wheel::Search& search, const MatchOdds& odds,
                     const Starts& starts) {
  const Constellation& constellation = search.constellation;
  const bool proves =
      constellation.proves && constellation.with_members_within(starts, kFirstUnproven).count != starts.count;
  const double members =
      proves || search.lists ? odds.expected(starts) * static_cast<double>(constellation.members()) : 0;
  const double proofs = proves ? members : 0;
  const double listed = search.lists ? members : 0;
  const uint64_t lanes = machine.is_host() ? machine.threads : 1;
  const double rows = search.every == 0 ? 0
                                        : real_ratio(constellation.modulus * starts.count, search.every) *
                                              static_cast<double>(search.classes);
  return machine.serial_seconds(rates::kWheelStart) + machine.host().seconds(rates::kTableRow, rows) +
         machine.host().seconds(rates::kProof, proofs) +
         machine.host().seconds(rates::kListedMember, listed) +
         search_seconds(search, odds, starts, wheel::Hardware::like(machine), lanes) /
             machine.cores(kSieving);
}

}  // namespace gpuprimes
