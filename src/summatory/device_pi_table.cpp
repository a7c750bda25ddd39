#include "summatory/device_pi_table.hpp"

#include "common/division.h"
#include "summatory/first_use.hpp"
#include "summatory/pi_table.hpp"

namespace gpuprimes::gourdon {

SieveJob DevicePiTable::plan(const Term& term, opencl::Device& device, const WorkerSettings& settings) {
  device.program(kernels::build_pi_table::kFile, [&](const opencl::Program& /*program*/) {
    return adds_up_rightly(TermKind::b, device, settings) &&
           adds_up_rightly(TermKind::a_and_c, device, settings);
  });
  device.program(TileCounts::kKernelFile, [&](const opencl::Program& /*program*/) {
    return adds_up_rightly(TermKind::b, device, settings);
  });
  const uint64_t last = term.positions().last;
  ASSERT(last >> QUOTIENT_BITS == 0);
  return share_of(plan_sieve({.last = last, .expected_last = last}, device, settings),
                  settings.memory_budget);
}

DevicePiTable::DevicePiTable(const Term& term, opencl::Queue& queue, const SieveJob& job)
    : term_(term), queue_(queue), sieve_(queue, share_of(job, queue.memory_budget())), tiles_(queue) {}

void DevicePiTable::sweep(Range chunk, uint64_t last_on_device, const PartSink& sink,
                          const std::function<void(const Window&)>& add_leaves) {
  cut_at_first_device_number(chunk, [&](Range side) {
    walk(side, [&](Range rest) {
      const bool on_device = kFirstDeviceNumber <= rest.first && rest.first <= last_on_device;
      Range window = prefix(rest, sieve_.window_span(rest.first));
      if (on_device) window.last = std::min(window.last, last_on_device);
      emit(sink, window,
           on_device ? compute(window, add_leaves) : term_.compute_on_host(window, bench_, sink.check_stop));
      return window.last;
    });
  });
}

Stretch DevicePiTable::compute(Range range, const std::function<void(const Window&)>& add_leaves) {
  const Planes planes = sieve_.window(range);
  tiles_.count(planes);
  queue_.reserve(words_, tiles_.tiles() * TILE_SPAN / WORD_SPAN + 1);
  queue_.launch(for_tiles(tiles_.tiles(), 3e4), kernels::build_pi_table{.planes = planes.words,
                                                                        .rows = planes.rows(),
                                                                        .tiles = tiles_.tiles(),
                                                                        .starts = tiles_.starts_on_device(),
                                                                        .table = words_});

  // Two 128-bit totals, of which the low halves matter.
  queue_.zero(totals_, 4);
  add_leaves({range, planes.base, words_, totals_});
  const std::vector<uint64_t> totals = queue_.download(totals_, 4);
  return {totals[0], {{totals[2], tiles_.matches_in({0, tiles_.tiles() - 1})}}};
}

}  // namespace gpuprimes::gourdon
