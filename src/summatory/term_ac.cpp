#include "summatory/term_ac.hpp"

#include "math/roots.hpp"
#include "runtime/device_worker.hpp"
#include "summatory/device_pi_table.hpp"
#include "summatory/sizes.hpp"

namespace gpuprimes::gourdon {
namespace {

/// Leaves of one prime, each worth -mu(m) * scale * (pi(x_over_p / m) - lowered_by).
/// kernels/gourdon/lookups.cl has the same layout.
struct LeafRun {
  uint64_t x_over_p;
  Cofactors cofactors;
  uint32_t scale;
  uint64_t lowered_by;
};
static_assert(sizeof(LeafRun) == 32);

// Short enough to share out evenly, and long enough to keep a group busy.
constexpr uint32_t kLongestRun = 64 * kKiB;

/// Visits the leaves whose n lies in the window.
template <typename Visit>
void for_each_run(const Tables& tables, Range window, const Visit& visit) {
  const Parameters& parameters = tables.parameters;
  // m > p makes n < x / p^2.
  const uint64_t primes = tables.pi(std::min(parameters.cube_root, square_root(parameters.x / window.first)));
  for (uint64_t b = parameters.k + 1; b <= primes; ++b) {
    const uint64_t p = tables.primes[b - 1];
    const uint64_t x_over_p = parameters.x / p;
    const auto visit_all = [&](Cofactors all, uint32_t scale, uint64_t lowered_by) {
      for (uint32_t begin = all.begin; begin < all.end; begin += kLongestRun) {
        visit(LeafRun{
            x_over_p, {begin, std::min(all.end, begin + kLongestRun), all.threshold}, scale, lowered_by});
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
        add_(queue.device(), queue.device().program(DevicePiTable::kKernelFile), "add_easy_leaves"),
        leaves_per_launch_(queue.device().compute_units() * term_sizes(queue.device()).easy_leaves_per_unit),
        runs_per_launch_(std::clamp<uint64_t>(queue.memory_budget() / 8 / sizeof(LeafRun), 1, 64 * kKiB)) {
    queue.upload(primes_, tables->primes);
    queue.upload(factors_, tables->factors.entries());
  }

  void compute(Range chunk, const PartSink& sink) {
    table_.sweep(chunk, kMax64, sink, [&](const DevicePiTable::Window& window) {
      std::vector<LeafRun> runs;
      uint64_t leaves = 0;
      for_each_run(tables_, window.range, [&](const LeafRun& run) {
        runs.push_back(run);
        leaves += run.cofactors.end - run.cofactors.begin;
        if (leaves < leaves_per_launch_ && runs.size() < runs_per_launch_) return;
        launch(runs, window);
        runs.clear();
        leaves = 0;
      });
      if (!runs.empty()) launch(runs, window);
    });
  }

 private:
  using Buffer = opencl::Buffer;

  void launch(std::span<const LeafRun> runs, const DevicePiTable::Window& window) {
    queue_.reserve(runs_, runs_per_launch_ * sizeof(LeafRun));
    queue_.upload(runs_, runs);
    opencl::Grid grid = queue_.grid_for(kMax32);
    grid.groups = std::min<uint64_t>(4 * grid.groups, runs.size());
    queue_.launch(add_, grid, runs_, narrow(runs.size()), primes_, factors_, window.words,
                  narrow(window.base), narrow(window.range.last - window.base), window.totals);
  }

  const Tables& tables_;
  opencl::Queue& queue_;
  DevicePiTable table_;
  opencl::Kernel<Buffer, uint32_t, Buffer, Buffer, Buffer, uint32_t, uint32_t, Buffer> add_;
  uint64_t leaves_per_launch_;
  uint64_t runs_per_launch_;
  Buffer primes_;
  Buffer factors_;
  Buffer runs_;
};

}  // namespace

// Leaves crowd just above x^(1/3), and thin out from there.
uint64_t TermAC::host_window(uint64_t position) const {
  return std::clamp(std::max(position, parameters().cube_root) / 8, 16 * kKiB, 4 * kMiB);
}

Stretch TermAC::compute_on_host(Range window, const StopCheck& check_stop) const {
  const PiTable pi(window);
  uint64_t sum = 0;
  uint64_t weight = 0;
  uint64_t runs = 0;
  for_each_run(*tables_, window, [&](const LeafRun& run) {
    if (++runs % 64 == 0) check_stop();
    uint64_t run_sum = 0;
    uint64_t run_weight = 0;
    tables_->for_each(run.cofactors, [&](uint64_t m, uint64_t minus_mu) {
      run_sum += minus_mu * pi(run.x_over_p / m);
      run_weight += minus_mu;
    });
    sum += run.scale * (run_sum - run_weight * run.lowered_by);
    weight += run.scale * run_weight;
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
