#include "api/costs.hpp"

#include <cmath>

#include "math/estimates.hpp"
#include "scan/host_scan.hpp"
#include "sieve/host/host_sources.hpp"

namespace gpuprimes {
namespace {

constexpr double kPico = 1e-12;

/// The sizes that a scan's costs depend on.
struct ScanSize {
  ScanSize(const Selection& selection, const Demands& demands, Range starts)
      : numbers(static_cast<double>(width(starts))),
        root(std::sqrt(static_cast<double>(starts.last))),
        primes(numbers / prime_spacing(starts.last)),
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
  const HostWindows windows(starts, thread_count, thread_count);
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
                    kNano * 0.4 * size.root / helpers, threads, helpers, kSieving);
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
  if (selection.modulus >= kSparseModulus)
    return in_windows(size.numbers, 4096 * modulus, kNano * 130 / modulus, 0, threads);
  const double testing = 45 / std::pow(size.members, 3) / std::max(modulus / 2, 1.0);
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

Seconds on_gpu(Algorithm algorithm, const ScanSize& size, const Demands& demands) {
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
  const double members = large_primes ? std::min(size.members, 8.0) : 1;
  const double each = large_primes ? 0.4 + 0.7 * std::pow(size.root / 1e9, 0.4) : 0.09 + size.root / 1.3e8;
  const double first = 0.002 + kNano * std::min(size.root, 8e6) + kPico * 2 * size.root * members;
  const bool in_order = demands.unordered_span == 0;
  return {first + kPico * (each * members + (in_order ? 0.15 : 0)) * size.numbers + output, first};
}

}  // namespace

Seconds scan_seconds(Algorithm algorithm, Machine machine, const Selection& selection, const Demands& demands,
                     Range starts, uint64_t threads) {
  ASSERT(algorithm != Algorithm::automatic && algorithm != Algorithm::gourdon);
  const ScanSize size(selection, demands, starts);
  if (machine == Machine::host) return on_host(algorithm, size, selection, demands, starts, threads);
  return machine == Machine::gpu ? on_gpu(algorithm, size, demands) : on_cpu_device(algorithm, size, threads);
}

double plain_sieve_seconds(Range starts, uint64_t threads) {
  const double numbers = static_cast<double>(width(starts));
  const double root = std::sqrt(static_cast<double>(starts.last));
  const double window = static_cast<double>(make_plain_source()->window(starts.last));
  const double cache_misses = 1 + std::min(window, numbers) / 5e8;
  const double large_marks = (untuned_nanoseconds(root) - kSmallPrimesNanoseconds) * cache_misses;
  return in_windows(numbers, window, kNano * (kSmallPrimesNanoseconds + large_marks), kNano * 0.9 * root,
                    static_cast<double>(threads), 1, kSieving)
      .total;
}

double gourdon_seconds(Machine machine, uint64_t x, uint64_t threads) {
  const double cores = speed_of(static_cast<double>(threads));
  if (machine == Machine::host) return 0.0015 + kNano * 0.75 * std::pow(static_cast<double>(x), 0.6) / cores;
  const double size = std::pow(static_cast<double>(x), 2.0 / 3);
  return machine == Machine::gpu ? 0.007 + kPico * 0.17 * size : 0.01 + kNano * 0.3 * size / cores;
}

}  // namespace gpuprimes
