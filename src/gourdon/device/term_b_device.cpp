#include "gourdon/device/device_pi_table.hpp"
#include "gourdon/device/device_sweep.hpp"
#include "gourdon/device/term_workers.hpp"
#include "gourdon/weights/device_class_table.hpp"
#include "math/arithmetic/division.hpp"
#include "runtime/device_worker.hpp"

namespace gpuprimes::gourdon {
namespace {

/// `Table` is a DevicePiTable or a DeviceClassTable.
template <typename Table>
class BOnDevice {
 public:
  BOnDevice(opencl::Queue& queue, const TermB* term, const SieveJob& job, const opencl::Program& program)
      : term_(*term),
        sweep_(*term, queue, job),
        table_(*term, queue, program),
        divisors_(queue, DeviceSweep::share_of(job, queue.memory_budget())) {}

  void compute(Range chunk, const PartSink& sink) {
    // Beyond this, p would be too small for the device's sieve.
    const uint64_t last_on_device = saturating_quotient(term_.parameters().x, kFirstDeviceNumber - 1) - 1;
    sweep_.sweep(chunk, last_on_device, table_.longest_window(), sink, [&](const Planes& primes) {
      table_.fill(primes);
      for_each_window(term_.divisors_for(primes.range),
                      [&](const Planes& some) { table_.add_b_leaves(some); });
      if constexpr (std::is_same_v<Table, DeviceClassTable>) {
        for_each_window(term_.divisors_in(primes.range),
                        [&](const Planes& some) { table_.add_b_leaves(some, true); });
      }
      return table_.subtotal();
    });
    term_.tables().send_ahead(divisors_.queue());
  }

 private:
  void for_each_window(Range divisors, const std::function<void(const Planes&)>& visit) {
    if (divisors.first <= divisors.last) divisors_.for_each_window(divisors, visit);
  }

  const TermB& term_;
  DeviceSweep sweep_;
  Table table_;
  DeviceSieve divisors_;
};

}  // namespace

std::unique_ptr<Worker> make_device_worker(const TermB& term, opencl::Device& device,
                                           const WorkerSettings& settings) {
  const opencl::Program program = term.is_plain() ? DevicePiTable::build(device, settings)
                                                  : DeviceClassTable::build(term, device, settings);
  const SieveJob job = DeviceSweep::plan(term, device, settings);
  return std::make_unique<DeviceWorker>(
      device, settings,
      [&device, job](uint64_t position) {
        return ChunkSizes{job.window_span(device, position), kMax64};
      },
      term.is_plain() ? set_up<BOnDevice<DevicePiTable>>(&term, job, program)
                      : set_up<BOnDevice<DeviceClassTable>>(&term, job, program));
}

}  // namespace gpuprimes::gourdon
