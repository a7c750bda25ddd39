#include "summatory/term_b.hpp"

#include "math/division.hpp"
#include "math/roots.hpp"
#include "runtime/device_worker.hpp"
#include "summatory/device_pi_table.hpp"
#include "summatory/pi_table.hpp"

namespace gpuprimes::gourdon {
namespace {

// The p whose x / p lies in the window. The range is reversed if there are none.
Range divisors_for(const Parameters& parameters, Range window) {
  const uint64_t x = parameters.x;
  return {std::max(parameters.y, x / (window.last + 1)) + 1, std::min(square_root(x), x / window.first)};
}

class BOnDevice {
 public:
  BOnDevice(opencl::Queue& queue, const Term* term, const SieveJob& job)
      : parameters_(term->parameters()),
        queue_(queue),
        table_(*term, queue, job),
        divisors_(queue, DevicePiTable::share_of(job, queue.memory_budget())) {}

  void compute(Range chunk, const PartSink& sink) {
    // Beyond this, p would be too small for the device's sieve.
    const uint64_t last_on_device = parameters_.x / (kFirstDeviceNumber - 1) - 1;
    table_.sweep(chunk, last_on_device, sink, [&](const DevicePiTable::Window& window) {
      const Range divisors = divisors_for(parameters_, window.range);
      if (divisors.first > divisors.last) return;
      ASSERT(divisors.last <= kMax32);
      divisors_.for_each_window(divisors, [&](const Planes& primes) {
        const kernels::add_b_leaves call{.x = parameters_.x,
                                         .primes = primes.words,
                                         .primes_base = primes.base,
                                         .rows = primes.rows(),
                                         .table = window.words,
                                         .base = window.base,
                                         .last_offset = window.range.last - window.base,
                                         .totals = window.totals};
        queue_.launch(opencl::for_items(primes.word_count(), 150), call);
      });
    });
  }

 private:
  const Parameters& parameters_;
  opencl::Queue& queue_;
  DevicePiTable table_;
  DeviceSieve divisors_;
};

}  // namespace

uint64_t TermB::host_window(uint64_t /*position*/) const {
  return std::clamp(positions().last / 32, 256 * kKiB, 256 * kKiB * kWheel);
}

Stretch TermB::compute_on_host(Range window, Workbench& bench, const StopCheck& /*check_stop*/) const {
  const PiTable pi = bench.pi_table(window);
  const Dividend x(parameters().x);
  uint64_t sum = 0;
  uint64_t leaves = 0;
  bench.sieve.for_each_prime_block(divisors_for(parameters(), window), [&](std::span<const uint32_t> primes) {
    sum += with_best_instructions([&] {
      uint64_t block_sum = 0;
      for (const uint32_t p : primes) block_sum += pi(x.over(p));
      return block_sum;
    });
    leaves += primes.size();
  });
  return {sum, {{leaves, pi(window.last)}}};
}

std::unique_ptr<Worker> TermB::device_worker(opencl::Device& device, const WorkerSettings& settings) const {
  const SieveJob job = DevicePiTable::plan(*this, device, settings);
  return std::make_unique<DeviceWorker>(
      device, settings.memory_budget,
      [&device, job](uint64_t position) {
        return ChunkSizes{job.window_span(device, position), kMax64};
      },
      set_up<BOnDevice>(this, job));
}

}  // namespace gpuprimes::gourdon
