#include "gourdon/device/device_pi_table.hpp"
#include "gourdon/device/device_sweep.hpp"
#include "gourdon/device/sizes.hpp"
#include "gourdon/device/term_workers.hpp"
#include "gourdon/terms/easy_leaves.hpp"
#include "gourdon/weights/device_class_table.hpp"
#include "runtime/device_worker.hpp"

namespace gpuprimes::gourdon {
namespace {

/// What one launch takes.
struct EasyLaunch {
  std::vector<EasyLeaves> sets;
  std::vector<EasyBundle> bundles;
  std::vector<double> costs_before{0};
};

/// Gathers the sets of neighbouring primes, whose cofactors are nearly the same, and cuts them into bundles.
class Bundler {
 public:
  void add(const EasyLeaves& set, EasyLaunch& launch) {
    const Cofactors joined{std::min(all_.begin, set.cofactors.begin), std::max(all_.end, set.cofactors.end),
                           all_.threshold};
    const uint64_t size = set.cofactors.end - set.cofactors.begin;
    // A work-item visits each set for each of its m, and a group's last round is partly idle anyway.
    const uint64_t visits = (joined.end - joined.begin) * (sets_.size() + 1);
    if (sets_.size() == MOST_BUNDLED_SETS || (set.cofactors.threshold == 0) != (all_.threshold == 0) ||
        visits > (leaves_ + size) * 5 / 4 + 128 * sets_.size())
      flush(launch);
    all_ = sets_.empty() ? set.cofactors : joined;
    sets_.push_back(set);
    leaves_ += size;
  }

  void flush(EasyLaunch& launch) {
    if (sets_.empty()) return;
    const uint32_t first_set = checked_u32(launch.sets.size());
    launch.sets.insert(launch.sets.end(), sets_.begin(), sets_.end());
    const uint64_t slice = kBundleVisits / std::bit_ceil(sets_.size()) * (all_.threshold == 0 ? 1 : 4);
    Cofactors common = all_;
    for (const EasyLeaves& set : sets_)
      common = {std::max(common.begin, set.cofactors.begin), std::min(common.end, set.cofactors.end), 0};
    for_each_piece({all_.begin, all_.end - 1}, slice, [&](Range piece) {
      launch.bundles.push_back({first_set,
                                checked_u32(launch.sets.size()),
                                {checked_u32(piece.first), checked_u32(piece.last + 1), all_.threshold},
                                common.begin,
                                common.end});
      const double visits = static_cast<double>(width(piece) * sets_.size());
      launch.costs_before.push_back(launch.costs_before.back() + 50 + (all_.threshold == 0 ? 4 : 1) * visits);
    });
    sets_.clear();
    leaves_ = 0;
  }

 private:
  // A bundle is small enough to share out evenly, and large enough to keep a group busy.
  static constexpr uint64_t kBundleVisits = 256 * kKiB;

  std::vector<EasyLeaves> sets_;
  Cofactors all_{};
  uint64_t leaves_ = 0;
};

/// `Table` is a DevicePiTable or a DeviceClassTable.
template <typename Table>
class AcOnDevice {
 public:
  AcOnDevice(opencl::Queue& queue, const TermAC* term, const SieveJob& job, const opencl::Program& program)
      : term_(*term),
        queue_(queue),
        sweep_(*term, queue, job),
        table_(*term, queue, program),
        on_device_(term->tables().on_device(queue)),
        cost_per_launch_(4.0 * static_cast<double>(queue.device().compute_units() *
                                                   term_sizes(queue.device()).easy_leaves_per_unit)),
        most_per_launch_(
            std::clamp<uint64_t>(queue.memory_budget() / 32 / sizeof(EasyLeaves), 1, 64 * kKiB)) {
    if constexpr (std::is_same_v<Table, DeviceClassTable>) table_.upload_beyond_primes(term->beyond_primes());
  }

  void compute(Range chunk, const PartSink& sink) {
    const Tables& tables = term_.tables().on_host_unless(sink.check_stop);
    // A leaf's offset times its m must fit a word.
    const uint64_t longest = std::min(kMax64 / term_.parameters().z - ROW_SPAN, table_.longest_window());
    sweep_.sweep(chunk, kMax64, longest, sink, [&](const Planes& primes) {
      table_.fill(primes);
      if constexpr (std::is_same_v<Table, DevicePiTable>) {
        if (queue_.device().traits().fast_doubles) table_.list_odd_numbers();
      }
      EasyLaunch pending;
      std::array<Bundler, 2> by_scale;
      for_each_easy_set(tables, primes.range, sink.check_stop, [&](const EasyLeaves& set) {
        by_scale[set.scale - 1].add(set, pending);
        if (pending.costs_before.back() >= cost_per_launch_ ||
            std::max(pending.sets.size(), pending.bundles.size()) >= most_per_launch_)
          launch(std::exchange(pending, {}));
      });
      for (Bundler& bundler : by_scale) bundler.flush(pending);
      launch(pending);
      return table_.subtotal();
    });
  }

 private:
  void launch(const EasyLaunch& pending) {
    if (pending.bundles.empty()) return;
    // Growing a buffer takes longer than a launch.
    queue_.reserve(sets_, std::max<uint64_t>(std::bit_ceil(pending.sets.size()), most_per_launch_));
    queue_.reserve(bundles_, std::max<uint64_t>(std::bit_ceil(pending.bundles.size()), most_per_launch_));
    queue_.upload(sets_, pending.sets);
    queue_.upload(bundles_, pending.bundles);
    opencl::Work work = opencl::for_groups(pending.bundles.size(), 0);
    work.cost_before = [&, results = static_cast<double>(term_.classes().results())](uint64_t unit) {
      return results * pending.costs_before[unit];
    };
    work.most_groups = 32 * queue_.device().compute_units();
    table_.add_easy_leaves(work, bundles_, sets_, on_device_);
  }

  const TermAC& term_;
  opencl::Queue& queue_;
  DeviceSweep sweep_;
  Table table_;
  DeviceTables on_device_;
  double cost_per_launch_;
  uint64_t most_per_launch_;
  opencl::Buffer<EasyLeaves> sets_;
  opencl::Buffer<EasyBundle> bundles_;
};

}  // namespace

std::unique_ptr<Worker> make_device_worker(const TermAC& term, opencl::Device& device,
                                           const WorkerSettings& settings) {
  const opencl::Program program = term.is_plain() ? DevicePiTable::build(device, settings)
                                                  : DeviceClassTable::build(term, device, settings);
  const SieveJob job = DeviceSweep::plan(term, device, settings);
  // Each doubling of n holds about the same number of leaves, so chunks grow with n. They should take seconds
  // at most, but not be small, because the host visits every prime once for each chunk.
  const double share = std::min(std::pow(1e20 / static_cast<double>(term.parameters().x), 0.25), 1.0);
  const auto sizes = [&term, share, &device](uint64_t position) {
    if (term_sizes(device).easy_chunks_as_on_host) return chunks_of_about(4 * term.host_window(position));
    // Setting up a chunk would then take longer than its leaves.
    if (term.parameters().root < 64 * kMiB) return ChunkSizes{term.parameters().root};
    const uint64_t cube_root = term.parameters().cube_root;
    const uint64_t leafless = cube_root - std::min(position, cube_root);
    return chunks_of_about(std::max(
        leafless + saturating_cast(share * static_cast<double>(std::max(position, cube_root))), kMiB));
  };
  return std::make_unique<DeviceWorker>(device, settings, sizes,
                                        term.is_plain()
                                            ? set_up<AcOnDevice<DevicePiTable>>(&term, job, program)
                                            : set_up<AcOnDevice<DeviceClassTable>>(&term, job, program));
}

}  // namespace gpuprimes::gourdon
