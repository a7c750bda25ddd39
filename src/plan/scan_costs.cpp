#include <cmath>

#include "plan/costs.hpp"
#include "rates/test_costs.hpp"
#include "scan/host_scan.hpp"
#include "sieve/host/host_sources.hpp"

namespace gpuprimes {
namespace {

// A device marks so many members of a pattern, and tests the others.
constexpr double kMostSievedMembers = 8;
// Of all numbers, the share that the small primes leave for testing.
constexpr double kPresieveSurvival = 0.045;

/// The sizes that a scan's costs depend on.
struct ScanSize {
  ScanSize(const Selection& selection, const Demands& demands, Range starts)
      : bits(selection.frame.bits(starts.last)),
        numbers(static_cast<double>(width(starts))),
        root(std::exp2(bits / 2)),
        primes(numbers / selection.frame.spacing(starts.last)),
        matches(numbers / selection.spacing(starts.last)),
        members(static_cast<double>(selection.members())),
        sieved_members(std::min(members, kMostSievedMembers)),
        class_share(1 / std::max(static_cast<double>(selection.modulus) / 2, 1.0)),
        visited(demands.only_counts        ? 0
                : selection.members() == 1 ? primes
                                           : matches + numbers / 100),
        written(demands.streams && demands.row_spacing == 0 ? matches * members : 0) {}

  /// Trial division tries each prime of the range against all the primes up to its root.
  [[nodiscard]] double divisions() const { return primes * root / std::log(root + 2); }
  /// Each further member leaves far fewer starts to test.
  [[nodiscard]] double tested_share() const { return 1 / std::pow(members, 3); }

  double bits;
  double numbers;
  double root;
  double primes;
  double matches;
  double members;
  double sieved_members;
  double class_share;  ///< Of the odd numbers, those in the wanted class.
  double visited;      ///< Primes that the host looks at one by one.
  double written;      ///< Numbers in the output.
};

double wide_tests_nanoseconds(const Machine& machine, const ScanSize& size) {
  const TestCosts costs(machine, size.bits);
  const double survivors =
      size.numbers * kPresieveSurvival * std::pow(0.1, size.sieved_members - 1) * size.class_share;
  return survivors * costs.base_two + size.matches * size.members * costs.confirmation;
}

/// The host's work in windows. The times are those of one thread alone.
struct Windows {
  double numbers;
  double nanoseconds_each;
  double set_up_nanoseconds = 0;
  double helpers = 1;  ///< The threads that share one.
  double scaling = kComputing;
};

Seconds in_windows(const Machine& host, double numbers, const Windows& windows) {
  const double threads = static_cast<double>(host.threads);
  const double busy = std::clamp(numbers / windows.numbers * windows.helpers, 1.0, threads);
  const double alone =
      std::min(numbers, windows.numbers) * windows.nanoseconds_each + windows.set_up_nanoseconds;
  const double first = kNano * alone * busy / std::pow(busy, windows.scaling);
  return {std::max(numbers / windows.numbers / threads, 1.0) * first, first};
}

// What each number costs beyond the small primes, by the plain sieve or on a CPU device.
double deep_marks_nanoseconds(const Machine& machine, double root) {
  return machine[rates::kSieveDepth] * std::max(std::log(root + 1) - 10.6, 0.0);
}

Seconds sieving_on_host(const Machine& host, const ScanSize& size, const Selection& selection,
                        const Demands& demands, Range starts, double results_each) {
  const HostWindows windows(starts, host.threads, host.threads, selection.frame);
  const double window = static_cast<double>(windows.at(starts.last));
  const double helpers = static_cast<double>(windows.threads_each);
  if (demands.wants_one_count && helpers == 1) {
    // A lane takes a chunk at a time, which is seldom much wider than this.
    const uint64_t chunk = std::clamp<uint64_t>(
        width(starts) / host.threads / 4, 1, 1'000'000'000 * std::min<uint64_t>(selection.modulus, 10'000));
    if (const std::optional<CountingWheel> best =
            wheel_for_counting(selection, {starts.last - (chunk - 1), starts.last}))
      return in_windows(host, size.numbers, {window, best->nanoseconds, 0, 1, kSieving});
  }
  const double primes = host[selection.frame.is_wide() ? rates::kWideRoot : rates::kSieveRoot] * size.root;
  return in_windows(
      host, size.numbers,
      {window, bitmap_nanoseconds(size.root) / helpers + results_each, primes / helpers, helpers, kSieving});
}

Seconds on_host(Algorithm algorithm, const Machine& host, const ScanSize& size, const Selection& selection,
                const Demands& demands, Range starts) {
  const double results_each =
      (host[rates::kVisit] * size.visited + host[rates::kWrite] * size.written) / size.numbers;
  if (algorithm == Algorithm::trial) {
    const double each =
        host[rates::kTrialNumber] + host[rates::kTrialDivision] * size.divisions() / size.numbers;
    return in_windows(host, size.numbers,
                      {kShortWindow, each + results_each, host[rates::kTrialRoot] * size.root});
  }
  if (algorithm == Algorithm::sieve)
    return sieving_on_host(host, size, selection, demands, starts, results_each);
  const bool wide = selection.frame.is_wide();
  if (selection.modulus >= kSparseModulus) {
    const double modulus = static_cast<double>(selection.modulus);
    return in_windows(host, size.numbers,
                      {4096 * modulus, host[wide ? rates::kSparseWide : rates::kSparseWord] / modulus});
  }
  const double testing = wide ? host[rates::kPresieve] + wide_tests_nanoseconds(host, size) / size.numbers
                              : host[rates::kWordScan] * size.tested_share() * size.class_share;
  return in_windows(host, size.numbers, {kShortWindow, host[rates::kPresieve] + testing});
}

Seconds dividing_on_device(const Machine& device, const ScanSize& size) {
  const double first =
      device.serial_seconds(rates::kTrialStart) + device.serial_seconds(rates::kTrialRoot, size.root);
  return {first + device.seconds(rates::kTrialNumber, size.numbers) +
              device.seconds(rates::kTrialDivision, size.divisions()) +
              device.serial_seconds(rates::kTrialResult, size.visited + size.written),
          first};
}

// A device sieves every residue class, whichever is wanted.
Seconds testing_on_device(const Machine& device, const ScanSize& size, bool wide) {
  const double first = device.serial_seconds(rates::kTestStart);
  const double tests = wide ? kNano * wide_tests_nanoseconds(device, size) / device.cores()
                            : device.seconds(rates::kWordScan, size.numbers * size.tested_share());
  return {first + device.seconds(rates::kPresieve, size.numbers * size.sieved_members) + tests, first};
}

Seconds sieving_on_cpu_device(const Machine& device, const ScanSize& size) {
  const double passes = std::sqrt(size.sieved_members);
  const double each = kNano * (device[rates::kSieveNumber] + deep_marks_nanoseconds(device, size.root)) *
                      passes / device.cores();
  const double first =
      device.serial_seconds(rates::kSieveStart) + device.seconds(rates::kSieveRoot, size.root * passes);
  const double window = size.root > 1e7 ? 1e9 : 1e7;
  return {first + each * size.numbers, first + each * std::min(size.numbers, window)};
}

// The marks of a count of the pattern, as a share of those of a count of all primes. Both take the wheel
// 30030.
double share_of_marks(const Selection& selection, const ScanSize& size) {
  constexpr double kShareOfOtherWork = 0.03;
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
  return kShareOfOtherWork + planes * size.sieved_members;
}

Seconds sieving_on_gpu(const Machine& gpu, const ScanSize& size, const Selection& selection,
                       const Demands& demands) {
  // The host makes the sieving primes up to the first of these. They are all marked in local memory if they
  // end by the second, or in a wide count by the third.
  constexpr double kHostMadeRoot = 8e6;
  constexpr double kLocalRoot = 1.6e7;
  constexpr double kLongCountRoot = 6.5e7;
  const bool has_large_wheel = demands.unordered_span > kMax32;
  const bool large_primes =
      size.root >
      (has_large_wheel ? std::clamp(size.numbers / 4000, kLocalRoot, kLongCountRoot) : kLocalRoot);
  // Without large sieving primes, a pattern leaves most planes out. With them, each member costs a pass.
  const bool counts_a_pattern = has_large_wheel && size.members > 1 && selection.modulus == 1;
  const double passes = large_primes ? size.sieved_members : 1;
  const double marks = counts_a_pattern && !large_primes ? share_of_marks(selection, size) : passes;
  const double each =
      large_primes ? gpu[rates::kLargeNumber] + gpu[rates::kLargeDepth] * std::pow(size.root / 1e9, 0.4)
                   : gpu[rates::kSieveNumber] + gpu[rates::kLocalRoot] * size.root;
  const double first = gpu.serial_seconds(rates::kSieveStart) +
                       gpu.serial_seconds(rates::kSieveRoot, std::min(size.root, kHostMadeRoot)) +
                       gpu.seconds(rates::kLargeRoot, size.root * passes);
  return {first + kNano * (each * marks + (has_large_wheel ? 0 : gpu[rates::kOrder])) * size.numbers, first};
}

// Each window divides by every sieving prime, and makes them anew once they are too many to keep.
Seconds wide_sieving_on_device(const Machine& device, const ScanSize& size) {
  constexpr double kLargestKeptRoot = 1e10;
  const double windows = std::ceil(size.numbers / device[rates::kWideWindow]);
  const double start = device.serial_seconds(rates::kWideSieveStart);
  const double making = device.seconds(rates::kWideRoot, size.root);
  const double visiting = device.seconds(rates::kWideVisit, size.root * size.sieved_members);
  const double marking = device.seconds(rates::kWideNumber, size.numbers * size.sieved_members);
  return {start + making * (size.root > kLargestKeptRoot ? windows : 1) + visiting * windows + marking,
          start + making + visiting};
}

Seconds on_device(Algorithm algorithm, const Machine& device, const ScanSize& size,
                  const Selection& selection, const Demands& demands) {
  if (algorithm == Algorithm::trial) return dividing_on_device(device, size);
  const bool wide = selection.frame.is_wide();
  Seconds seconds = algorithm == Algorithm::test ? testing_on_device(device, size, wide)
                    : wide                       ? wide_sieving_on_device(device, size)
                    : device.is_gpu()            ? sieving_on_gpu(device, size, selection, demands)
                                                 : sieving_on_cpu_device(device, size);
  // The host writes wide numbers, wherever they were found.
  seconds.total += (wide ? device.host() : device).seconds(rates::kWrite, size.written);
  return seconds;
}

}  // namespace

Seconds scan_seconds(Algorithm algorithm, const Machine& machine, const Selection& selection,
                     const Demands& demands, Range starts) {
  ASSERT(algorithm != Algorithm::automatic && algorithm != Algorithm::gourdon &&
         algorithm != Algorithm::wheel);
  const ScanSize size(selection, demands, starts);
  Seconds seconds = machine.is_host() ? on_host(algorithm, machine, size, selection, demands, starts)
                                      : on_device(algorithm, machine, size, selection, demands);
  if (selection.frame.is_wide() && selection.frame.proves)
    seconds.total += machine.host().seconds(rates::kProof, size.matches * size.members);
  if (demands.numbers_lines)
    seconds.total +=
        machine.serial_seconds(rates::kNumberedLine, size.matches) / machine.host().cores(kSieving);
  if (demands.row_spacing != 0) {
    // The rows are written while the scan goes on. Where they have cores to spare, the shorter is nearly
    // hidden.
    const double rows = machine.host().seconds(demands.is_table ? rates::kTableRow : rates::kGapRow,
                                               size.numbers / demands.row_spacing);
    seconds.total =
        machine.is_gpu() || demands.is_table ? std::hypot(seconds.total, rows) : seconds.total + rows;
  }
  return seconds;
}

double plain_sieve_seconds(const Machine& host, const Frame& frame, Range starts) {
  const double numbers = static_cast<double>(width(starts));
  const double root = std::exp2(frame.bits(starts.last) / 2);
  const double window = static_cast<double>(make_plain_source()->window(starts.last));
  const double cache_misses = 1 + std::min(window, numbers) / 5e8;
  const double each = host[rates::kSieveNumber] + deep_marks_nanoseconds(host, root) * cache_misses;
  const double primes = host[frame.is_wide() ? rates::kWidePlainRoot : rates::kPlainRoot] * root;
  return in_windows(host, numbers, {window, each, primes, 1, kSieving}).total;
}

}  // namespace gpuprimes
