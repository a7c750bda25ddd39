#include "summatory/term_ac.hpp"

#include "math/roots.hpp"
#include "runtime/device_worker.hpp"
#include "summatory/device_pi_table.hpp"
#include "summatory/host_leaves.hpp"
#include "summatory/sizes.hpp"

namespace gpuprimes::gourdon {
namespace {

// Short enough to share out evenly, and long enough to keep a group busy.
constexpr uint32_t kLargestSet = 64 * kKiB;

/// Visits the leaves whose n lies in the window.
template <typename Visit>
void for_each_set(const Tables& tables, Range window, const Visit& visit) {
  const Parameters& parameters = tables.parameters;
  // m > p makes n < x / p^2.
  const uint64_t primes = tables.pi(std::min(parameters.cube_root, square_root(parameters.x / window.first)));
  for (uint64_t b = parameters.k + 1; b <= primes; ++b) {
    const uint64_t p = tables.primes[b - 1];
    const uint64_t x_over_p = parameters.x / p;
    const auto visit_all = [&](Cofactors all, uint32_t scale, uint64_t lowered_by) {
      for (uint32_t begin = all.begin; begin < all.end; begin += kLargestSet) {
        visit(EasyLeaves{
            x_over_p, {begin, std::min(all.end, begin + kLargestSet), all.threshold}, scale, lowered_by});
      }
    };
    const uint64_t above = std::max(p, x_over_p / (window.last + 1));
    const uint64_t through = x_over_p / window.first;
    if (p <= parameters.x_star) {
      const uint64_t easy_above = std::max({above, parameters.z / p, x_over_p / p / p});
      visit_all(tables.cofactors(p, easy_above, std::min(through, parameters.z)), 1, b - 2);
    } else {
      // A leaf with n < y also stands for its mirror image.
      const uint64_t last = std::min(through, mirror_point(x_over_p));
      const uint64_t last_single = x_over_p / parameters.y;
      visit_all(tables.primes_between(above, std::min(last, last_single)), 1, 0);
      visit_all(tables.primes_between(std::max(above, last_single), last), 2, 0);
    }
  }
}

class AcOnDevice {
 public:
  AcOnDevice(opencl::Queue& queue, const Term* term, const Tables* tables, const SieveJob& job)
      : tables_(*tables),
        queue_(queue),
        table_(*term, queue, job),
        leaves_per_launch_(queue.device().compute_units() * term_sizes(queue.device()).easy_leaves_per_unit),
        sets_per_launch_(std::clamp<uint64_t>(queue.memory_budget() / 8 / sizeof(EasyLeaves), 1, 64 * kKiB)) {
    queue.upload(primes_, tables->primes);
    queue.upload(factors_, tables->factors.entries());
  }

  void compute(Range chunk, const PartSink& sink) {
    table_.sweep(chunk, kMax64, sink, [&](const DevicePiTable::Window& window) {
      std::vector<EasyLeaves> sets;
      uint64_t leaves = 0;
      for_each_set(tables_, window.range, [&](const EasyLeaves& set) {
        sets.push_back(set);
        leaves += set.cofactors.end - set.cofactors.begin;
        if (leaves < leaves_per_launch_ && sets.size() < sets_per_launch_) return;
        launch(sets, window);
        sets.clear();
        leaves = 0;
      });
      if (!sets.empty()) launch(sets, window);
    });
  }

 private:
  void launch(std::span<const EasyLeaves> sets, const DevicePiTable::Window& window) {
    queue_.reserve(sets_, sets_per_launch_);
    queue_.upload(sets_, sets);
    std::vector<double> costs_before{0};
    for (const EasyLeaves& set : sets)
      costs_before.push_back(costs_before.back() + 50 + 4.0 * (set.cofactors.end - set.cofactors.begin));
    opencl::Work work = opencl::for_groups(sets.size(), 0);
    work.cost_before = [&](uint64_t unit) { return costs_before[unit]; };
    work.most_groups = 32 * queue_.device().compute_units();
    ASSERT(window.range.last <= kMax32);
    const kernels::add_easy_leaves call{.sets = sets_,
                                        .primes = primes_,
                                        .factors = factors_,
                                        .table = window.words,
                                        .base = window.base,
                                        .last_offset = window.range.last - window.base,
                                        .totals = window.totals};
    queue_.launch(work, call);
  }

  const Tables& tables_;
  opencl::Queue& queue_;
  DevicePiTable table_;
  uint64_t leaves_per_launch_;
  uint64_t sets_per_launch_;
  opencl::Buffer<uint32_t> primes_;
  opencl::Buffer<uint16_t> factors_;
  opencl::Buffer<EasyLeaves> sets_;
};

}  // namespace

// Leaves crowd just above x^(1/3), and thin out from there.
uint64_t TermAC::host_window(uint64_t position) const {
  return std::clamp(std::max(position, parameters().cube_root) / 8, 16 * kKiB, 4 * kMiB);
}

Stretch TermAC::compute_on_host(Range window, Workbench& bench, const StopCheck& check_stop) const {
  const PiTable pi = bench.pi_table(window);
  uint64_t sum = 0;
  uint64_t weight = 0;
  uint64_t sets = 0;
  for_each_set(*tables_, window, [&](const EasyLeaves& set) {
    if (++sets % 64 == 0) check_stop();
    const LeafTotals totals =
        window.first < kWheelPrimes.back()
            ? add_leaves_singly(*tables_, set.x_over_p, set.cofactors, [&](uint64_t n) { return pi(n); })
            : add_leaves_in_batches(*tables_, set.x_over_p, set.cofactors, {pi.base(), window.last},
                                    [&](uint32_t index) { return pi.before_candidate(index); });
    sum += set.scale * (totals.sum - totals.weight * set.lowered_by);
    weight += set.scale * totals.weight;
  });
  return {sum, {{weight, pi(window.last)}}};
}

std::unique_ptr<Worker> TermAC::device_worker(opencl::Device& device, const WorkerSettings& settings) const {
  const SieveJob job = DevicePiTable::plan(*this, device, settings);
  const auto sizes = [this, &device](uint64_t position) {
    return chunks_of_about(term_sizes(device).easy_chunks_as_on_host
                               ? 4 * host_window(position)
                               : std::max({position, 2 * parameters().cube_root, kMiB}));
  };
  return std::make_unique<DeviceWorker>(device, settings.memory_budget, sizes,
                                        set_up<AcOnDevice>(this, tables_.get(), job));
}

}  // namespace gpuprimes::gourdon
