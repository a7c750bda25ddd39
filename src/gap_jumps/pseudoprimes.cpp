// Finds the base-2 pseudoprimes of a range from their prime factors. If a prime q divides a pseudoprime q m,
// then m is 1 modulo the order of 2 modulo q. That order is usually about as large as q, so few multiples of
// q qualify. The search takes each prime q up to the root, finds its order by factoring q - 1, and tests
// those few multiples.
//
// This use of the congruence in a search for gaps is described by CraigLo in the Mersenne Forum's thread "New
// Maximal Gaps" (2021).
#include "gap_jumps/pseudoprimes.hpp"

#include <cmath>

#include "gap_jumps/pseudoprimes.cl.hpp"
#include "math/arithmetic/roots.hpp"
#include "math/factoring/factoring.hpp"
#include "math/primality/strong_test.hpp"
#include "math/primality/wide_primality.hpp"
#include "opencl/limbs.hpp"
#include "rates/test_costs.hpp"
#include "runtime/device_worker.hpp"
#include "runtime/kernel_check.hpp"
#include "sieve/host/plain_sieve.hpp"

namespace gpuprimes {
namespace {

using Multiples = PseudoprimeSearch::Multiples;

// A prime above 2^16 divides no 2^k + 1 or 2^k - 1 with k below 16, so its even order is at least this.
constexpr uint64_t kLeastOrder = 32;
static_assert(kPseudoprimeDepth >= 65'536);

void sort_and_thin(std::vector<uint64_t>& numbers) {
  std::ranges::sort(numbers);
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
}

void emit_pseudoprimes(Range chunk, std::vector<uint64_t> found, SinkOf<uint64_t> sink) {
  sort_and_thin(found);
  sink.emit({chunk, found.size(), std::move(found)});
}

uint64_t even_order_of_two(uint64_t q, std::vector<uint64_t>& room) {
  const Montgomery ring(q);
  room.clear();
  append_factors((q - 1) / 2, room);
  uint64_t order = q - 1;
  for (const uint64_t factor : room) {
    if (power_of_two(ring, order / factor) == ring.one()) order /= factor;
  }
  return order;
}

void search_on_host(const PseudoprimeSearch& search, Range chunk, SinkOf<uint64_t> sink) {
  std::vector<uint64_t> found;
  std::vector<uint64_t> room;
  PrimeBitmap primes;
  for_each_piece({search.first_prime_for(chunk.first), chunk.last}, 256 * kKiB, [&](Range piece) {
    sink.check_stop();
    sieve_plainly(primes, piece, kMax64, {});
    primes.for_each(piece, [&](uint64_t q) {
      const Multiples multiples = search.multiples_of(q, even_order_of_two(q, room), chunk);
      for (uint64_t i = 0; i < multiples.count; ++i) {
        if (i % 1024 == 1023) sink.check_stop();
        const uint64_t position = multiples.first + i * multiples.stride;
        if (passes_fermat_test(search.frame.number(position))) found.push_back(position);
      }
    });
  });
  emit_pseudoprimes(chunk, std::move(found), sink);
}

class DeviceSearch {
 public:
  DeviceSearch(opencl::Queue& queue, opencl::Program program, const PseudoprimeSearch* search,
               uint64_t last_q)
      : queue_(queue),
        program_(std::move(program)),
        search_(*search),
        first_number_(search->frame.number(search->range.first)),
        capacity_(std::min(kMiB, queue.memory_budget() / 128)) {
    std::vector<Divisor> divisors;
    for (const uint64_t p : small_primes({3, square_root(last_q) + 2 * LEAST_SIEVED_FACTOR}))
      divisors.push_back({p, inverse_mod_word(p)});
    ASSERT(divisors[TRIED_PRIMES - 1].prime < LEAST_SIEVED_FACTOR &&
           divisors[TRIED_PRIMES].prime > LEAST_SIEVED_FACTOR);
    prime_count_ = divisors.size();
    queue.upload(primes_, divisors);
    queue.reserve(orders_, capacity_);
    queue.reserve(passing_, capacity_);
  }

  void compute(Range chunk, SinkOf<uint64_t> sink) {
    found_.clear();
    walk({search_.first_prime_for(chunk.first), chunk.last}, [&](Range rest) {
      // The least primes all have multiples to test, and of the larger ones hardly any has.
      Range piece = prefix(rest, std::min(std::max(4 * capacity_, rest.first), 1024 * kMiB));
      uint64_t count = find_orders(piece);
      for (; count > capacity_; count = find_orders(piece)) {
        require_result(count <= width(piece), piece, "has more primes than numbers");
        piece = prefix(piece, width(piece) / 2);
      }
      for (const PrimeOrder& entry : queue_.download(orders_, count)) {
        require_result(entry.order != 0 && (entry.prime - 1) % entry.order == 0 &&
                           encloses(piece, {entry.prime, entry.prime}),
                       piece, "has an impossible order");
        add(search_.multiples_of(entry.prime, entry.order, chunk));
      }
      test_waiting();
      return piece.last;
    });
    emit_pseudoprimes(chunk, found_, sink);
  }

 private:
  static constexpr uint64_t kMostWaiting = 1024 * kMiB;

  uint64_t find_orders(Range piece) {
    queue_.zero(count_, 1);
    queue_.launch(opencl::for_groups(divide_up(width(piece), 2 * ORDER_SEGMENT),
                                     5e5 + 10.0 * static_cast<double>(prime_count_), 192),
                  kernels::find_orders{.first_q = piece.first | 1U,
                                       .last_q = piece.last,
                                       .primes = primes_,
                                       .prime_count = prime_count_,
                                       .low = low_half(first_number_),
                                       .high = high_half(first_number_),
                                       .span = width(search_.range),
                                       .orders = orders_,
                                       .capacity = capacity_,
                                       .found = count_},
                  program_);
    return queue_.download(count_, 1).front();
  }

  [[nodiscard]] uint64_t waiting() const { return waiting_.empty() ? 0 : waiting_.back().end; }

  void add(Multiples multiples) {
    while (multiples.count != 0) {
      const uint64_t taken = std::min(multiples.count, kMostWaiting - waiting());
      waiting_.push_back({multiples.first - search_.range.first, multiples.stride, waiting() + taken});
      multiples.first += taken * multiples.stride;
      multiples.count -= taken;
      if (waiting() == kMostWaiting) test_waiting();
    }
  }

  void test_waiting() {
    if (waiting_.empty()) return;
    queue_.upload(progressions_, waiting_);
    queue_.zero(count_, 1);
    queue_.launch(opencl::for_items(waiting(), 1000),
                  kernels::test_multiples{.progressions = progressions_,
                                          .count = waiting_.size(),
                                          .low = low_half(first_number_),
                                          .high = high_half(first_number_),
                                          .passing = passing_,
                                          .capacity = capacity_,
                                          .found = count_},
                  program_);
    const uint64_t count = queue_.download(count_, 1).front();
    require_result(count <= capacity_, search_.range, "has far too many pseudoprimes");
    for (const uint64_t offset : queue_.download(passing_, count))
      found_.push_back(search_.range.first + offset);
    waiting_.clear();
  }

  opencl::Queue& queue_;
  opencl::Program program_;
  const PseudoprimeSearch& search_;
  u128 first_number_;
  uint64_t capacity_;
  uint64_t prime_count_;
  std::vector<Progression> waiting_;
  std::vector<uint64_t> found_;
  opencl::Buffer<Divisor> primes_;
  opencl::Buffer<PrimeOrder> orders_;
  opencl::Buffer<Progression> progressions_;
  opencl::Buffer<uint64_t> passing_;
  opencl::Buffer<uint32_t> count_;
};

class PseudoprimeTask final : public Task {
 public:
  PseudoprimeTask(const PseudoprimeSearch& search, Range primes) : search_(search), primes_(primes) {}

  [[nodiscard]] Range positions() const override { return primes_; }

  [[nodiscard]] std::unique_ptr<Worker> host_worker(const WorkerSettings& /*settings*/) const override {
    return std::make_unique<HostWorker>(
        sizes_for(Machine{}, 1, 16 * kKiB),
        [this](Range chunk, SinkOf<uint64_t> sink) { search_on_host(search_, chunk, sink); });
  }

  [[nodiscard]] std::unique_ptr<Worker> device_worker(opencl::Device& device,
                                                      const WorkerSettings& settings) const override {
    const auto check = [&](const opencl::Program& /*program*/) {
      // If q and 2 q - 1 are prime and q is 1 modulo 4, their product is a pseudoprime.
      constexpr uint64_t kFactor = 4'294'969'117;
      constexpr u128 kProduct = u128{kFactor} * (2 * kFactor - 1);
      const Frame frame = Frame::for_numbers(kProduct - (kMax64 >> 3U), kProduct, false);
      const PseudoprimeSearch sample{{frame.position(kProduct) - (kMax64 >> 3U), frame.position(kProduct)},
                                     frame};
      require_agreement(PseudoprimeTask(sample, {kFactor - 300, kFactor + 300}), device,
                        sample_settings(settings, Algorithm::test));
      return true;
    };
    const opencl::Program program = device.program(kernels::find_orders::kFile, check,
                                                   opencl::limbs_define(opencl::limbs_for(kFirstUnsieved)));
    const uint64_t least = 64 * ORDER_SEGMENT * device.compute_units();
    const Machine usual{device.traits().is_gpu ? MachineKind::gpu : MachineKind::cpu_device};
    const double speed = static_cast<double>(device.compute_units()) / usual[rates::kComputeUnits];
    return std::make_unique<DeviceWorker>(device, settings, sizes_for(usual, speed, least),
                                          set_up<DeviceSearch>(program, &search_, primes_.last));
  }

  // The first positions have nearly all the tests. Their share of the time is about the same on any machine.
  [[nodiscard]] double share_before(uint64_t position, Algorithm /*algorithm*/) const override {
    const Machine host;
    const double test = TestCosts(host, search_.frame.bits(search_.range.last)).base_two;
    const auto work_before = [&](uint64_t q) {
      const double primes = static_cast<double>(q - primes_.first) / std::log(static_cast<double>(q));
      return host[rates::kOrderOfTwo] * primes +
             test * (search_.tests_from(primes_.first) - search_.tests_from(q));
    };
    return work_before(position) / work_before(primes_.last + 1);
  }

 private:
  // Chunks are `usual` positions at least, unless those would have tests for over half a second.
  [[nodiscard]] SizeChunks sizes_for(const Machine& machine, double speed, uint64_t usual) const {
    const double tests =
        0.5 * speed / (kNano * TestCosts(machine, search_.frame.bits(search_.range.last)).base_two);
    return [this, tests, usual](uint64_t position) {
      // Of the dearest prime that could be left.
      const double most_left =
          static_cast<double>(width(search_.range)) / static_cast<double>(position * kLeastOrder);
      if (most_left + search_.tests_from(position) < tests) return ChunkSizes{usual};
      const bool has_shares = search_.first_prime_for(position + 1) <= position;
      const double each = search_.tests_from(position) / static_cast<double>(position) +
                          (has_shares ? PseudoprimeSearch::kShare : 0);
      const uint64_t affordable = std::max<uint64_t>(saturating_cast(tests / each), 1);
      return ChunkSizes{std::min(usual, affordable), affordable};
    };
  }

  PseudoprimeSearch search_;
  Range primes_;
};

}  // namespace

uint64_t PseudoprimeSearch::first_prime_for(uint64_t position) const {
  const auto reach_of = [&](uint64_t q) { return width(range) / q / kLeastOrder / kShare; };
  const auto least_within = [&](uint64_t reach) {
    return position - std::min(reach, position - kPseudoprimeDepth - 1);
  };
  // The least prime reaches furthest, and those that it leaves reach less far.
  return least_within(reach_of(least_within(reach_of(kPseudoprimeDepth))));
}

double PseudoprimeSearch::tests_from(uint64_t position) const {
  // Measured: the sum of 1 / (q * order) over the primes q from x on is about this over x.
  constexpr double kTailOfSum = 0.26;
  return kTailOfSum * static_cast<double>(width(range)) / static_cast<double>(position);
}

Multiples PseudoprimeSearch::multiples_of(uint64_t q, uint64_t even_order, Range chunk) const {
  uint64_t least = std::max(low_half((frame.number(range.first) + q - 1) / q), q);
  least += (even_order + 1 - least % even_order) % even_order;
  if (u128{least} * q > frame.number(range.last)) return {};
  const uint64_t first = frame.position(u128{least} * q);
  const uint64_t stride = saturating_multiply(q, even_order);
  const uint64_t count = (range.last - first) / stride + 1;
  // The last position is the root, and a prime so near to that has few multiples.
  ASSERT(count <= kShare || q + (count - 1) / kShare <= wide_square_root(frame.number(range.last)));
  const uint64_t earlier = saturating_multiply(std::max(chunk.first, q) - q, kShare);
  const uint64_t through_chunk = std::min(saturating_multiply(chunk.last - q + 1, kShare), count);
  if (earlier >= through_chunk) return {};
  return {first + earlier * stride, stride, through_chunk - earlier};
}

std::unique_ptr<Task> make_pseudoprime_task(const PseudoprimeSearch& search) {
  ASSERT(search.frame.number(search.range.last) < kFirstUnsieved);
  const uint64_t root = wide_square_root(search.frame.number(search.range.last));
  if (root <= kPseudoprimeDepth) return nullptr;
  return std::make_unique<PseudoprimeTask>(search, Range{kPseudoprimeDepth + 1, root});
}

bool PseudoprimeConsumer::take(const PartOf<uint64_t>& part) {
  for (const uint64_t position : part.payload.items) {
    require_result(encloses(search_.range, {position, position}) &&
                       passes_fermat_test(search_.frame.number(position) | 1U),
                   part.range, "has a false pseudoprime");
    state_.push_back(position);
  }
  if (!part.payload.items.empty()) sort_and_thin(state_);
  return true;
}

bool PseudoprimeConsumer::fits(const std::vector<uint64_t>& saved) const {
  return saved.empty() ||
         (std::ranges::is_sorted(saved) && encloses(search_.range, {saved.front(), saved.back()}));
}

}  // namespace gpuprimes
