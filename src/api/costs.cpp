#include "api/costs.hpp"

#include <cmath>

#include "math/wide_primality.hpp"
#include "opencl/limbs.hpp"
#include "scan/host_scan.hpp"
#include "sieve/host/host_sources.hpp"
#include "summatory/weights/classes.hpp"

namespace gpuprimes {
namespace {

constexpr double kPico = 1e-12;

/// The sizes that a scan's costs depend on.
struct ScanSize {
  ScanSize(const Selection& selection, const Demands& demands, Range starts)
      : numbers(static_cast<double>(width(starts))),
        root(std::sqrt(selection.frame.real(starts.last))),
        primes(numbers / selection.frame.spacing(starts.last)),
        matches(numbers / selection.spacing(starts.last)),
        members(static_cast<double>(selection.members())),
        visited(demands.only_counts        ? 0
                : selection.members() == 1 ? primes
                                           : matches + numbers / 100),
        written(demands.streams ? matches * members : 0) {}

  /// Of a prime near the end by all the primes up to its root.
  [[nodiscard]] double trials() const { return primes * root / std::log(root + 2); }
  /// A device sieves each member by small primes, and tests the few numbers that all of them leave.
  [[nodiscard]] double tested(double sieving_each, double testing_each) const {
    return numbers * (sieving_each * std::min(members, 8.0) + testing_each / std::pow(members, 3));
  }

  double numbers;
  double root;
  double primes;
  double matches;
  double members;
  double visited;  ///< Primes that the host looks at one by one.
  double written;  ///< Numbers in the output.
};

/// The nanoseconds that a wide number's tests take one core, or a whole GPU.
struct TestCosts {
  TestCosts(Machine machine, u128 n) {
    const double bits = bit_length(n);
    const double limbs = static_cast<double>(opencl::limbs_for(n));
    const double step = machine == Machine::gpu          ? (n <= kMax64 ? 2.4e-4 : 4e-4) * limbs * limbs
                        : machine == Machine::cpu_device ? 1.3 * limbs * limbs
                        : n <= kMax64                    ? 4.5
                                                         : 10;
    base_two = step * bits;
    // The host overlaps the multiplications of its twelve bases.
    const double twelve_bases = machine == Machine::host ? 15 : 19;
    further = base_two * (n <= kMax64 ? 7 : n < kFirstUnproven ? twelve_bases : 3);
  }

  double base_two;
  double further;  ///< For a prime.
};

constexpr double kProofNanoseconds = 1e6;

// A device sieves every class, and by its small primes leaves about so many of the numbers.
double wide_tests_nanoseconds(Machine machine, const ScanSize& size, const Selection& selection,
                              Range starts) {
  const TestCosts costs(machine, selection.frame.number(starts.last));
  const double survivors = size.numbers * 0.045 * std::pow(0.1, std::min(size.members, 8.0) - 1) /
                           std::max(static_cast<double>(selection.modulus) / 2, 1.0);
  return survivors * costs.base_two + size.matches * size.members * costs.further;
}

/// Work that comes in windows, of which each takes `helpers` threads. Seconds are those of one thread alone.
Seconds in_windows(double numbers, double window, double seconds_each, double set_up_seconds, double threads,
                   double helpers = 1, double scaling = kComputing) {
  const double busy = std::clamp(numbers / window * helpers, 1.0, threads);
  const double first =
      (std::min(numbers, window) * seconds_each + set_up_seconds) * busy / speed_of(busy, scaling);
  return {std::max(numbers / window / threads, 1.0) * first, first};
}

// For each number, in a window that fits the caches, by the plain sieve or on a CPU device.
constexpr double kSmallPrimesNanoseconds = 0.22;
double untuned_nanoseconds(double root) {
  return std::max(0.115 * std::log(root + 1) - 1, kSmallPrimesNanoseconds);
}

Seconds sieving_on_host(const ScanSize& size, const Selection& selection, const Demands& demands,
                        Range starts, uint64_t thread_count, double results_each) {
  const double threads = static_cast<double>(thread_count);
  const HostWindows windows(starts, thread_count, thread_count, selection.frame);
  const double window = static_cast<double>(windows.at(starts.last));
  const double helpers = static_cast<double>(windows.threads_each);
  if (demands.wants_one_count && helpers == 1) {
    // A lane takes a chunk at a time, which is seldom much wider than this.
    const uint64_t chunk = std::clamp<uint64_t>(
        width(starts) / thread_count / 4, 1, 1'000'000'000 * std::min<uint64_t>(selection.modulus, 10'000));
    if (const std::optional<CountingWheel> best =
            wheel_for_counting(selection, {starts.last - (chunk - 1), starts.last}))
      return in_windows(size.numbers, window, kNano * best->nanoseconds, 0, threads, 1, kSieving);
  }
  return in_windows(size.numbers, window, kNano * bitmap_nanoseconds(size.root) / helpers + results_each,
                    kNano * (selection.frame.is_wide() ? 0.8 : 0.4) * size.root / helpers, threads, helpers,
                    kSieving);
}

Seconds on_host(Algorithm algorithm, const ScanSize& size, const Selection& selection, const Demands& demands,
                Range starts, uint64_t thread_count) {
  const double threads = static_cast<double>(thread_count);
  const double results_each = kNano * (2 * size.visited + 4 * size.written) / size.numbers;
  if (algorithm == Algorithm::trial) {
    return in_windows(size.numbers, kNarrowWindow,
                      kNano * (3 + 3 * size.trials() / size.numbers) + results_each, kNano * size.root / 2,
                      threads);
  }
  if (algorithm == Algorithm::sieve)
    return sieving_on_host(size, selection, demands, starts, thread_count, results_each);
  const double modulus = static_cast<double>(selection.modulus);
  const bool wide = selection.frame.is_wide();
  if (selection.modulus >= kSparseModulus)
    return in_windows(size.numbers, 4096 * modulus, kNano * (wide ? 500 : 130) / modulus, 0, threads);
  const double testing =
      wide ? 3 + wide_tests_nanoseconds(Machine::host, size, selection, starts) / size.numbers
           : 45 / std::pow(size.members, 3) / std::max(modulus / 2, 1.0);
  return in_windows(size.numbers, kNarrowWindow, kNano * (3 + testing), 0, threads);
}

// A device visits every residue class, whichever is wanted.
Seconds on_cpu_device(Algorithm algorithm, const ScanSize& size, uint64_t threads) {
  const double cores = speed_of(static_cast<double>(threads));
  const double members = std::sqrt(std::min(size.members, 8.0));
  if (algorithm == Algorithm::trial) {
    const double first = 5e-4 + kNano * 4 * size.root;
    return {first + kNano * ((size.numbers + 0.4 * size.trials()) / cores + 10 * size.visited), first};
  }
  if (algorithm == Algorithm::test) return {0.003 + kNano * size.tested(0.4, 60) / cores, 0.003};
  const double each = kNano * untuned_nanoseconds(size.root) * members / cores;
  const double first = 0.003 + kNano * size.root * members / cores;
  return {first + each * size.numbers, first + each * std::min(size.numbers, size.root > 1e7 ? 1e9 : 1e7)};
}

// The marks of a count of the pattern, as a share of those of a count of all primes. Both take the wheel
// 30030.
double share_of_marks(const Selection& selection) {
  double planes = 0;
  for (const Pattern& pattern : selection.patterns) {
    double share = 1;
    for (const uint32_t prime : {2U, 3U, 5U, 7U, 11U, 13U}) {
      uint32_t struck = 0;
      for (const uint32_t offset : pattern) struck |= 1U << offset % prime;
      share *= (prime - static_cast<double>(std::popcount(struck))) / (prime - 1);
    }
    planes += share;
  }
  return 0.03 + planes * std::min(static_cast<double>(selection.members()), 8.0);
}

Seconds on_gpu(Algorithm algorithm, const ScanSize& size, const Selection& selection,
               const Demands& demands) {
  const double output = kPico * 350 * size.written;
  if (algorithm == Algorithm::trial) {
    const double first = 0.001 + kNano * 2 * size.root;
    return {first + kPico * (20 * size.numbers + 0.15 * size.trials()) +
                kNano * 6 * (size.visited + size.written),
            first};
  }
  if (algorithm == Algorithm::test) return {0.0035 + kPico * size.tested(0.5, 120) + output, 0.0035};
  // Without large sieving primes, a pattern leaves most planes out. With them, each member costs a pass.
  const bool large_primes =
      size.root > (demands.unordered_span == 0 ? 1.6e7 : std::clamp(size.numbers / 4000, 1.6e7, 6.5e7));
  const bool counts_a_pattern = demands.wants_one_count && size.members > 1 && selection.modulus == 1;
  const double passes = large_primes ? std::min(size.members, 8.0) : 1;
  const double marks = counts_a_pattern && !large_primes ? share_of_marks(selection) : passes;
  const double each = large_primes ? 0.4 + 0.7 * std::pow(size.root / 1e9, 0.4) : 0.09 + size.root / 1.3e8;
  const double first = 0.002 + kNano * std::min(size.root, 8e6) + kPico * 2 * size.root * passes;
  const bool in_order = demands.unordered_span == 0;
  return {first + kPico * (each * marks + (in_order ? 0.15 : 0)) * size.numbers + output, first};
}

Seconds wide_on_device(Algorithm algorithm, Machine machine, const ScanSize& size, const Selection& selection,
                       Range starts, uint64_t threads) {
  const double members = std::min(size.members, 8.0);
  const double cores = speed_of(static_cast<double>(threads));
  const double output = kNano * 4 * size.written / cores;
  if (algorithm == Algorithm::test) {
    const double tests = wide_tests_nanoseconds(machine, size, selection, starts);
    const double each = machine == Machine::gpu ? 1 : 1 / cores;
    return {0.005 + kNano * each * (tests + (machine == Machine::gpu ? 4e-4 : 0.5) * members * size.numbers) +
                output,
            0.005};
  }
  // Each window divides by every prime, and from about 1e10 on makes them anew.
  const bool gpu = machine == Machine::gpu;
  const double windows = std::ceil(size.numbers / (gpu ? 2e9 : 2e8));
  const double making = size.root * (gpu ? 1.5e-4 : 0.25 / cores);
  const double visiting = size.root * members * (gpu ? 3.5e-4 : 0.8 / cores);
  const double marking = size.numbers * members * (gpu ? 8e-4 : 2 / cores);
  return {0.01 + kNano * (making * (size.root > 1e10 ? windows : 1) + visiting * windows + marking) + output,
          0.01 + kNano * (making + visiting)};
}

}  // namespace

Seconds scan_seconds(Algorithm algorithm, Machine machine, const Selection& selection, const Demands& demands,
                     Range starts, uint64_t threads) {
  ASSERT(algorithm != Algorithm::automatic && algorithm != Algorithm::gourdon &&
         algorithm != Algorithm::wheel);
  const ScanSize size(selection, demands, starts);
  if (selection.frame.is_wide()) {
    Seconds seconds = machine == Machine::host
                          ? on_host(algorithm, size, selection, demands, starts, threads)
                          : wide_on_device(algorithm, machine, size, selection, starts, threads);
    // The host's threads prove, wherever the matches were found.
    if (selection.frame.proves)
      seconds.total +=
          kNano * kProofNanoseconds * size.matches * size.members / speed_of(static_cast<double>(threads));
    return seconds;
  }
  if (machine == Machine::host) return on_host(algorithm, size, selection, demands, starts, threads);
  return machine == Machine::gpu ? on_gpu(algorithm, size, selection, demands)
                                 : on_cpu_device(algorithm, size, threads);
}

double plain_sieve_seconds(const Frame& frame, Range starts, uint64_t threads) {
  const double numbers = static_cast<double>(width(starts));
  const double root = std::sqrt(frame.real(starts.last));
  const double window = static_cast<double>(make_plain_source()->window(starts.last));
  const double cache_misses = 1 + std::min(window, numbers) / 5e8;
  const double large_marks = (untuned_nanoseconds(root) - kSmallPrimesNanoseconds) * cache_misses;
  return in_windows(numbers, window, kNano * (kSmallPrimesNanoseconds + large_marks),
                    kNano * (frame.is_wide() ? 2.5 : 0.9) * root, static_cast<double>(threads), 1, kSieving)
      .total;
}

double jumping_seconds(Machine machine, const GapJumps& jumps, uint64_t threads) {
  const bool gpu = machine == Machine::gpu;
  const u128 last = jumps.frame.number(jumps.range.last);
  const double numbers = static_cast<double>(width(jumps.range));
  const double spacing = jumps.frame.spacing(jumps.range.last);
  const double planes = static_cast<double>(jumps.planes(gpu));
  const double jump = static_cast<double>(jumps.jump());
  const double landings = numbers / std::max(jump - 8 * spacing / planes, jump / 2);
  const TestCosts costs(machine, last);
  const double jumping =
      numbers * planes * (gpu ? 3e-5 : 0.04) +
      landings * (spacing / 22 * costs.base_two + (jumps.knows_pseudoprimes ? 0 : costs.further));
  const TestCosts on_host(Machine::host, last);
  const double looking =
      landings * jumps.failure_rate(jumps.planes(gpu)) * (20 * on_host.base_two + 3 * on_host.further);
  const double cores = speed_of(std::clamp(numbers / 8e6, 1.0, static_cast<double>(threads)));
  if (machine == Machine::host) return 1e-3 + kNano * (jumping + looking) / cores;
  return 0.01 + kNano * (gpu ? jumping + looking / 2 : jumping / cores + looking);
}

double pseudoprime_seconds(Machine machine, const PseudoprimeSearch& search, uint64_t threads) {
  const double root = std::sqrt(search.frame.real(search.range.last));
  const double primes = root / std::log(root + 2);
  const double tests = 4e-6 * static_cast<double>(width(search.range));
  const double testing = tests * TestCosts(machine, search.frame.number(search.range.last)).base_two;
  if (machine == Machine::gpu) return 0.02 + kNano * (primes * (1.4 + root / 1e11) + testing);
  return 0.002 + kNano * (2500 * primes + testing) / speed_of(static_cast<double>(threads));
}

double wheel_seconds(Machine machine, const wheel::Search& search, const MatchOdds& odds, Starts starts,
                     uint64_t threads) {
  const double cores = speed_of(static_cast<double>(threads), kSieving);
  const double proofs =
      search.constellation.proves &&
              search.constellation.with_members_within(starts, kFirstUnproven).count != starts.count
          ? kNano * kProofNanoseconds * odds.expected(starts) *
                static_cast<double>(search.constellation.members()) / cores
          : 0;
  if (machine == Machine::host)
    return proofs + 3e-4 + search_seconds(search, odds, starts, wheel::Hardware::host(), threads) / cores;
  const bool gpu = machine == Machine::gpu;
  const wheel::Hardware device =
      wheel::Hardware::device(gpu, (gpu ? 56 : 48) * kKiB, gpu ? 132 : 1, 1024 * kMiB);
  return proofs + 0.003 + search_seconds(search, odds, starts, device, 1) / (gpu ? 1 : cores);
}

double gourdon_seconds(Machine machine, u128 x, const gourdon::Weight& weight, uint64_t threads) {
  const double real = static_cast<double>(x);
  const double size = std::pow(real, 0.6);
  const double cores = speed_of(static_cast<double>(threads));
  const double classes = weight.is_plain() ? 1 : static_cast<double>(gourdon::Classes::count_for(weight));
  const double results = weight.every_class ? classes : 1;
  // Each leaf serves each result, and joining two stretches takes each class of each.
  const double by_class = machine == Machine::host ? 0.2 * results + 0.002 * classes * (results + 16)
                                                   : 0.6 * results + 0.01 * classes * (results + 2);
  const double times = weight.is_plain() ? 1 : 2.4 + by_class;
  if (machine == Machine::host)
    return 0.0015 + 2e-6 * classes * results + times * kNano * 0.75 * size / cores;
  if (machine == Machine::cpu_device) return 0.01 + times * kNano * 3 * size / cores;
  return 0.007 + times * kPico * (1.3 * size + 30 * std::sqrt(real));
}

}  // namespace gpuprimes
