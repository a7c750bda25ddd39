#include "scan/scan_task.hpp"

#include <cmath>

#include "runtime/device_worker.hpp"
#include "runtime/kernel_check.hpp"
#include "scan/kernel_check.hpp"
#include "sieve/device/device_trial.hpp"
#include "sieve/device/sieve_plan.hpp"
#include "sieve/host/host_sources.hpp"

namespace gpuprimes {
namespace {

// A chunk's results are less than a lane may have waiting, so the lane finishes the chunk without blocking.
constexpr uint64_t kChunkBytes = 7 * kMiB;
// With dense output, one part's numbers are too few to keep a device busy.
constexpr uint64_t kPartsPerWindow = 4;

void build_checked(opencl::Device& device, const std::string& file, Algorithm algorithm,
                   const WorkerSettings& settings) {
  device.program(file, [&](const opencl::Program& /*program*/) {
    for (const Question& sample : samples_for_kernels(file))
      require_agreement(*make_scan_task(sample), device, sample_settings(settings, algorithm));
    return true;
  });
}

template <ScanQuestion Q>
class ScanTask final : public Task {
 public:
  ScanTask(Q question, Range starts, const std::optional<SieveShape>& only_shape)
      : question_(std::move(question)), starts_(starts), only_shape_(only_shape) {}

  [[nodiscard]] Range positions() const override { return starts_; }

  [[nodiscard]] uint64_t chunk_for_bytes(uint64_t position, uint64_t bytes) const override {
    return question_.chunk_for_bytes(position, bytes);
  }

  // The work of trial division up to x grows as x^1.5 / ln(x)^2. Any other's is nearly in proportion.
  [[nodiscard]] double share_before(uint64_t position, Algorithm algorithm) const override {
    if (algorithm != Algorithm::trial) return Task::share_before(position, algorithm);
    const auto work_on_first = [&](uint64_t numbers) {
      return std::expm1(1.4 *
                        std::log1p(static_cast<double>(numbers) / (static_cast<double>(starts_.first) + 1)));
    };
    return work_on_first(position - starts_.first) / work_on_first(width(starts_));
  }

  [[nodiscard]] uint64_t lanes_per_gpu(Algorithm algorithm) const override {
    // The host puts its finds in order, which takes longer than finding them.
    if (algorithm == Algorithm::trial && !question_.demands().only_counts) return 4;
    const bool bulky =
        chunk_for_bytes(starts_.first, 16 * kMiB) < std::min(width(scan().expected_range()), kMax32);
    return std::max<uint64_t>(bulky ? 2 : 1, question_.demands().useful_queues);
  }

  [[nodiscard]] std::unique_ptr<Worker> host_worker(const WorkerSettings& settings) const override {
    const std::shared_ptr<HostScan> matches = std::make_shared<HostScan>(
        scan().selection, make_host_source(scan().selection, expected(settings), settings), settings);
    const auto sizes = [this, matches](uint64_t position) {
      return ChunkSizes{matches->window(position), chunk_for_bytes(position, kChunkBytes)};
    };
    return std::make_unique<HostWorker>(
        sizes, reducing_on_host(matches),
        threads_for_short_windows(scan().selection.frame, expected(settings), settings));
  }

  [[nodiscard]] std::unique_ptr<Worker> device_worker(opencl::Device& device,
                                                      const WorkerSettings& settings) const override {
    return settings.algorithm == Algorithm::trial ? trial_worker(device, settings)
                                                  : sieve_worker(device, settings);
  }

 private:
  class SieveAndReduce {
   public:
    SieveAndReduce(opencl::Queue& queue, const ScanTask* task, const SieveJob& job)
        : on_host_(task->reducing_on_host(
              std::make_shared<HostScan>(task->scan().selection, make_plain_source(), WorkerSettings{}))),
          sieve_(queue, job.within(queue.memory_budget())),
          on_device_(task->question_, sieve_) {}

    void compute(Range chunk, const PartSink& sink) {
      cut_at_first_device_number(chunk, [&](Range starts) {
        starts.first < kFirstDeviceNumber ? on_host_(starts, sink) : on_device_.reduce(starts, sink);
      });
    }

   private:
    ComputeChunk on_host_;
    DeviceSieve sieve_;
    typename Q::OnDevice on_device_;
  };

  [[nodiscard]] const Scan& scan() const { return question_.scan; }

  [[nodiscard]] Range expected(const WorkerSettings& settings) const {
    return settings.positions.value_or(scan().expected_range());
  }

  [[nodiscard]] ComputeChunk reducing_on_host(const std::shared_ptr<HostScan>& matches) const {
    return [this, matches](Range chunk, const PartSink& sink) {
      matches->begin(scan().horizon(chunk.last, question_.demands().look_ahead), sink);
      cut_at_first_device_number(chunk,
                                 [&](Range starts) { question_.reduce_on_host(*matches, starts, sink); });
    };
  }

  std::unique_ptr<Worker> trial_worker(opencl::Device& device, const WorkerSettings& settings) const {
    build_checked(device, DeviceTrial::kKernelFile, Algorithm::trial, settings);
    const auto sizes = [this,
                        window = DeviceTrial::window_on(device, settings.memory_budget)](uint64_t position) {
      return ChunkSizes{window, chunk_for_bytes(position, kChunkBytes)};
    };
    return std::make_unique<DeviceWorker>(device, settings, sizes, [this, settings](opencl::Queue& queue) {
      return reducing_on_host(std::make_shared<HostScan>(
          scan().selection, std::make_unique<DeviceTrial>(queue, settings.limits), settings));
    });
  }

  std::unique_ptr<Worker> sieve_worker(opencl::Device& device, const WorkerSettings& settings) const {
    const Range starts = settings.positions.value_or(starts_);
    const SieveJob job = plan_sieve(
        {.selection = scan().selection,
         .last = scan().horizon(starts.last, question_.demands().look_ahead),
         .expected_last = scan().horizon(expected(settings).last, question_.demands().look_ahead),
         .unordered_span = std::min(width(starts) / settings.lanes, question_.demands().unordered_span),
         .expected_span = width(expected(settings))},
        device, settings, only_shape_);
    for (const char* file : Q::OnDevice::kKernelFiles)
      build_checked(device, file, Algorithm::sieve, settings);
    const auto sizes = [this, &device, job](uint64_t position) {
      const uint64_t window = job.window_span(device, position);
      const uint64_t by_output = chunk_for_bytes(position, question_.demands().device_part_bytes / 8 * 7);
      const uint64_t shortened = saturating_multiply(by_output, kPartsPerWindow);
      // With large primes a short window costs almost as much as a whole one.
      return ChunkSizes{job.needs_large_primes(position) ? window : std::min(window, shortened), by_output};
    };
    return std::make_unique<DeviceWorker>(device, settings, sizes, set_up<SieveAndReduce>(this, job));
  }

  Q question_;
  Range starts_;
  std::optional<SieveShape> only_shape_;
};

}  // namespace

std::unique_ptr<Task> make_scan_task(const Question& question, const std::optional<SieveShape>& only_shape) {
  const std::optional<Range> starts = scan_of(question).selection.starts_within(scan_of(question).range);
  if (!starts) return nullptr;
  return std::visit(
      [&]<typename Q>(const Q& kind) -> std::unique_ptr<Task> {
        return std::make_unique<ScanTask<Q>>(kind, *starts, only_shape);
      },
      question);
}

}  // namespace gpuprimes
