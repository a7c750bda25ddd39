#include "summatory/device_pi_table.hpp"

#include "summatory/pi_table.hpp"

namespace gpuprimes::gourdon {

SieveJob DevicePiTable::plan(const Term& term, opencl::Device& device, const WorkerSettings& settings) {
  device.program(kKernelFile);
  device.program("reduce/extract.cl");
  const uint64_t last = term.positions().last;
  return share_of(plan_sieve({.last = last, .expected_last = last}, device, settings),
                  settings.memory_budget);
}

DevicePiTable::DevicePiTable(const Term& term, opencl::Queue& queue, const SieveJob& job)
    : term_(term),
      queue_(queue),
      sieve_(queue, share_of(job, queue.memory_budget())),
      tiles_(queue),
      build_(queue.device(), queue.device().program(kKernelFile), "build_pi_table") {}

void DevicePiTable::sweep(Range chunk, uint64_t last_on_device, const PartSink& sink,
                          const std::function<void(const Window&)>& add_leaves) {
  walk(chunk, [&](Range rest) {
    const bool head = rest.first < kFirstDeviceNumber;
    const bool tail = rest.first > last_on_device;
    Range window = prefix(rest, sieve_.window_span(rest.first));
    if (!tail) window.last = std::min(window.last, head ? kFirstDeviceNumber - 1 : last_on_device);
    emit(sink, window,
         head || tail ? term_.compute_on_host(window, sink.check_stop) : compute(window, add_leaves));
    return window.last;
  });
}

Stretch DevicePiTable::compute(Range range, const std::function<void(const Window&)>& add_leaves) {
  const Planes planes = sieve_.window(range);
  tiles_.count(planes);
  queue_.reserve(words_, (tiles_.tiles() * TileCounts::kTileSpan / kWordSpan + 1) * sizeof(PiTable::Word));
  queue_.launch(build_, tiles_.grid(tiles_.tiles()), planes.words, planes.rows(), tiles_.starts_on_device(),
                words_);

  queue_.zero(totals_, 2 * sizeof(Uint128));
  add_leaves({range, planes.base, words_, totals_});
  const std::vector<Uint128> totals = queue_.download<Uint128>(totals_, 2);
  return {totals[0].low, {{totals[1].low, tiles_.matches_in({0, tiles_.tiles() - 1})}}};
}

}  // namespace gpuprimes::gourdon
