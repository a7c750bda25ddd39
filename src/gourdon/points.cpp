#include "gourdon/points.hpp"

#include <set>

#include "gourdon/lane_memory.hpp"
#include "gourdon/prime_count.hpp"
#include "runtime/brief_run.hpp"

namespace gpuprimes::gourdon {
namespace {

// Each waits for the host far longer than for its kernels.
constexpr uint64_t kLanesPerGpu = 8;

/// A null device is the host.
class PointWorker final : public Worker {
 public:
  PointWorker(const Points& points, opencl::Device* device, WorkerSettings settings)
      : points_(points), device_(device), settings_(std::move(settings)) {
    settings_.lanes = settings_.all_threads = 1;
    settings_.positions.reset();
  }

  /// Builds a device's kernels, while it may still warn of them.
  void rehearse() {
    for (const Weight& weight : points_.weights) weigh(points_.first, weight, [] {});
  }
  void stop_warning() { settings_.warn = nullptr; }

  [[nodiscard]] ChunkSizes chunk_sizes(uint64_t /*position*/) const override { return {1, 1}; }
  [[nodiscard]] opencl::Usage usage() const override { return usage_; }

  void compute(Range chunk, const PartSink& sink) override {
    for (uint64_t position = chunk.first; position <= chunk.last; ++position) {
      PointTotals totals;
      for (const Weight& weight : points_.weights)
        totals.push_back(weigh(points_.at(position), weight, sink.check_stop));
      SinkOf<uint64_t>(sink).emit({{position, position}, 0, to_words(totals)});
    }
  }

 private:
  std::vector<Sum192> weigh(u128 x, const Weight& weight, const StopCheck& check_stop) {
    const auto run_term = [&](std::string_view /*name*/, Portion /*portion*/, const Term& term,
                              Consumer& consumer) { run_alone(term, consumer, check_stop); };
    const auto wait = [&](std::string_view /*name*/, Portion /*portion*/, double /*share*/) { check_stop(); };
    return total_with(tables_for(x, weight, check_stop), settings_.threads, true, {run_term, wait});
  }

  // Points that agree in their first bits take the y and z of the largest such, and so share its tables.
  std::shared_ptr<SharedTables> tables_for(u128 x, const Weight& weight, const StopCheck& check_stop) {
    constexpr int kAgreeingBits = 2;
    const u128 largest = std::min(x | ((u128{1} << (bit_length(x) - kAgreeingBits)) - 1), largest_x(weight));
    const Parameters best =
        Parameters::choose(largest, weight, device_ != nullptr && device_->traits().is_gpu, {});
    const Parameters usual(x, best.y, best.z, weight);
    const Parameters own = settings_.witness ? usual.alternative() : usual;
    std::shared_ptr<SharedTables>& kept = tables_[weight.sums ? 1 : 0];
    if (!kept || kept->parameters().y != own.y || kept->parameters().z != own.z)
      kept = std::make_shared<SharedTables>(own, settings_.threads);
    kept->on_host_unless(check_stop);
    return std::make_shared<SharedTables>(own, kept);
  }

  void run_alone(const Term& term, Consumer& consumer, const StopCheck& check_stop) {
    if (device_ == nullptr) {
      Lane lane{{}, "host", term.host_worker(settings_)};
      return run_briefly(term.positions(), lane, consumer, check_stop);
    }
    // Setting up a queue and its buffers would take longer than a term. One that has thrown is not kept.
    std::unique_ptr<opencl::Queue> queue = std::move(queue_);
    if (!queue) {
      queue = std::make_unique<opencl::Queue>(*device_, settings_.memory_budget, usage_);
      queue->keep_spare_buffers();
    }
    WorkerSettings settings = settings_;
    settings.lent_queue = queue.get();
    Lane lane{{}, device_->label(), term.device_worker(*device_, settings)};
    run_briefly(term.positions(), lane, consumer, check_stop);
    const opencl::Usage more = lane.worker->usage();
    // The worker takes a queue of its own if memory runs out.
    if (more.peak_device_bytes == 0) queue_ = std::move(queue);
    const uint64_t peak = std::max(usage_.peak_device_bytes, more.peak_device_bytes);
    (usage_ += more).peak_device_bytes = peak;
  }

  const Points& points_;
  opencl::Device* device_;
  WorkerSettings settings_;
  std::array<std::shared_ptr<SharedTables>, 2> tables_;  ///< For a count, and for a sum.
  opencl::Usage usage_;
  std::unique_ptr<opencl::Queue> queue_;
};

class PointsTask final : public Task {
 public:
  explicit PointsTask(Points points) : points_(std::move(points)) {}

  [[nodiscard]] Range positions() const override { return {0, points_.count - 1}; }
  [[nodiscard]] uint64_t lanes_per_gpu(Algorithm /*algorithm*/) const override { return kLanesPerGpu; }

  [[nodiscard]] uint64_t least_host_lane_bytes() const override {
    const u128 last = points_.at(points_.count - 1);
    const Weight& heaviest = points_.weights.back();
    return host_thread_bytes(last, heaviest) +
           Parameters::choose(last, heaviest, false, {}).table_room().bytes;
  }

  [[nodiscard]] double share_before(uint64_t position, Algorithm /*algorithm*/) const override {
    // A total takes about the 0.6th power of its point.
    const auto work_before = [&](uint64_t index) {
      return std::expm1(
          1.6 * std::log1p(static_cast<double>(points_.step * index) / static_cast<double>(points_.first)));
    };
    return work_before(position) / work_before(points_.count);
  }

  [[nodiscard]] std::unique_ptr<Worker> host_worker(const WorkerSettings& settings) const override {
    std::unique_ptr<PointWorker> worker = std::make_unique<PointWorker>(points_, nullptr, settings);
    worker->stop_warning();
    return worker;
  }

  [[nodiscard]] std::unique_ptr<Worker> device_worker(opencl::Device& device,
                                                      const WorkerSettings& settings) const override {
    std::unique_ptr<PointWorker> worker = std::make_unique<PointWorker>(points_, &device, settings);
    if (!rehearsed_.contains(&device)) worker->rehearse();
    rehearsed_.insert(&device);
    worker->stop_warning();
    return worker;
  }

 private:
  Points points_;
  mutable std::set<const opencl::Device*> rehearsed_;  ///< One thread makes all the workers.
};

}  // namespace

bool Points::is_sound() const {
  if (count == 0 || step == 0 || weights.empty() || first < kSmallestX) return false;
  return std::ranges::all_of(weights, [&](const Weight& weight) {
    return first <= largest_x(weight) && count - 1 <= (largest_x(weight) - first) / step;
  });
}

std::unique_ptr<Task> make_task(const Points& points) {
  ASSERT(points.is_sound());
  return std::make_unique<PointsTask>(points);
}

PointTotals totals_in(const PartOf<uint64_t>& part, const Points& points) {
  PointTotals totals;
  const auto has_results = [](const std::vector<Sum192>& results, const Weight& weight) {
    return results.size() == (weight.every_class ? classes_modulo(weight.modulus) : 1);
  };
  require_result(width(part.range) == 1 && from_words(part.payload.items, totals) &&
                     std::ranges::equal(totals, points.weights, has_results),
                 part.range, "has the wrong length");
  return totals;
}

}  // namespace gpuprimes::gourdon
