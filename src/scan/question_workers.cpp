#include "scan/question_workers.hpp"

#include "runtime/device_worker.hpp"
#include "scan/gaps/gaps.hpp"
#include "scan/listing/listing.hpp"
#include "scan/tally/tally.hpp"
#include "sieve/device/device_trial.hpp"
#include "sieve/device/sieve_program.hpp"
#include "sieve/host/host_sources.hpp"

namespace gpuprimes {
namespace {

// Less than a lane may have waiting, so that it finishes a chunk without blocking.
constexpr uint64_t kChunkBytes = 7 * kMiB;

void reduce_on_host(const Question& question, HostScan& scan, Range range, const PartSink& sink) {
  const bool gaps = question.product == Product::gap_histogram || question.product == Product::gap_list;
  scan.begin(gaps ? gap_horizon(question, range.last) : range.last + question.selection.reach(),
             sink.check_stop);
  if (question.product == Product::tally) {
    tally_on_host(question, scan, range, sink);
  } else if (gaps) {
    gaps_on_host(question, scan, range, sink);
  } else {
    list_on_host(question, scan, range, sink);
  }
}

class HostWorker final : public Worker {
 public:
  HostWorker(const Question& question, const WorkerSettings& settings)
      : question_(question),
        scan_(question.selection,
              make_host_source(settings.algorithm, width(question.expected_range()) / settings.lanes),
              settings) {}

  [[nodiscard]] ChunkSizes chunk_sizes(uint64_t position) const override {
    return {scan_.window(position), chunk_for_bytes(question_, position, kChunkBytes)};
  }
  void compute(Range chunk, const PartSink& sink) override { reduce_on_host(question_, scan_, chunk, sink); }

 private:
  const Question& question_;
  HostScan scan_;
};

std::unique_ptr<Worker> make_trial_worker(const Question& question, opencl::Device& device,
                                          const WorkerSettings& settings) {
  device.program(DeviceTrial::kKernelFile);
  const auto sizes = [&question](uint64_t position) {
    return ChunkSizes{DeviceTrial::kWindow, chunk_for_bytes(question, position, kChunkBytes)};
  };
  const auto factory = [&question, settings](opencl::Queue& queue) -> Rig {
    const std::shared_ptr<HostScan> scan = std::make_shared<HostScan>(
        question.selection, std::make_unique<DeviceTrial>(queue, settings.limits), settings);
    return [&question, scan](Range chunk, const PartSink& sink) {
      reduce_on_host(question, *scan, chunk, sink);
    };
  };
  return std::make_unique<DeviceWorker>(device, settings.memory_budget, sizes, factory);
}

template <typename Reducer>
class SieveRig {
 public:
  SieveRig(const Question& question, opencl::Queue& queue, const SieveJob& job)
      : question_(question),
        head_(question.selection, make_host_source(Algorithm::sieve, 1), {}),
        sieve_(queue, job),
        reducer_(question, sieve_) {}

  void compute(Range chunk, const PartSink& sink) {
    if (chunk.first < kFirstDeviceNumber) {
      reduce_on_host(question_, head_, {chunk.first, std::min(chunk.last, kFirstDeviceNumber - 1)}, sink);
    }
    if (chunk.last >= kFirstDeviceNumber)
      reducer_.compute({std::max(chunk.first, kFirstDeviceNumber), chunk.last}, sink);
  }

 private:
  const Question& question_;
  HostScan head_;
  DeviceSieve sieve_;
  Reducer reducer_;
};

template <typename Reducer>
std::unique_ptr<Worker> make_sieve_worker(const Question& question, opencl::Device& device,
                                          const WorkerSettings& settings) {
  const SieveJob job = plan_sieve(question, device, settings);
  for (const char* file : Reducer::kKernelFiles) device.program(file);
  const auto sizes = [&question, &device, job](uint64_t position) {
    const uint64_t window = job.window_span(device, position);
    const uint64_t by_output = chunk_for_bytes(question, position, kChunkBytes);
    // With large primes a narrow window costs almost as much as a whole one. And where output is dense, a
    // GPU spends longer on starting a window than on sieving it, so each window feeds several parts.
    const uint64_t parts = device.found().is_cpu() ? 1 : 4;
    const uint64_t smallest =
        job.needs_large_primes(position) ? window : std::min(window, saturating_multiply(by_output, parts));
    return ChunkSizes{smallest, by_output};
  };
  const auto factory = [&question, job](opencl::Queue& queue) {
    return make_rig<SieveRig<Reducer>>(question, queue, job.within(queue.memory_budget()));
  };
  return std::make_unique<DeviceWorker>(device, settings.memory_budget, sizes, factory);
}

}  // namespace

SieveJob plan_sieve(const Question& question, opencl::Device& device, const WorkerSettings& settings) {
  const bool test = settings.algorithm == Algorithm::test;
  const Range starts = question.selection.starts_within(question.range).value();
  const uint64_t share = std::min(width(starts) / settings.lanes, widest_tally_part(question));
  const uint64_t unordered_span = question.product == Product::tally && !test ? share : 0;
  std::vector<SieveShape> shapes = candidate_shapes(device, settings.limits, settings.tuned);
  if (settings.only_tuned) shapes.resize(1);
  SieveJob job{build_sieve(device, shapes, unordered_span, question.range.last, settings.memory_budget),
               question.selection,
               test,
               question.expected_range().last,
               0,
               settings.memory_budget};
  if (settings.witness) {
    // The same program can run with fewer rows and lower thresholds than it was built for.
    SieveShape& shape = job.program.shape;
    shape.segment_rows -= shape.segment_rows / 27;
    shape.group_limit -= shape.group_limit / 4;
    shape.team_limit -= shape.team_limit / 8;
    job.skew = 517;
  }
  return job;
}

std::unique_ptr<Worker> make_host_worker(const Question& question, const WorkerSettings& settings) {
  return std::make_unique<HostWorker>(question, settings);
}

std::unique_ptr<Worker> make_device_worker(const Question& question, opencl::Device& device,
                                           const WorkerSettings& settings) {
  if (settings.algorithm == Algorithm::trial) return make_trial_worker(question, device, settings);
  switch (question.product) {
    case Product::tally:
      return make_sieve_worker<DeviceTally>(question, device, settings);
    case Product::numbers:
    case Product::text:
      return make_sieve_worker<DeviceListing>(question, device, settings);
    case Product::gap_histogram:
      return make_sieve_worker<DeviceGapHistogram>(question, device, settings);
    case Product::gap_list:
      break;
  }
  return make_sieve_worker<DeviceGapList>(question, device, settings);
}

}  // namespace gpuprimes
