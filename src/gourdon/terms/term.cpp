#include "gourdon/terms/term.hpp"

#include "gourdon/lane_memory.hpp"

namespace gpuprimes::gourdon {

uint64_t Term::lanes_per_gpu(Algorithm /*algorithm*/) const {
  const double x = static_cast<double>(parameters().x);
  if (x < 1e16) return 1;
  const bool is_long = is_plain() && x >= 1e21;
  if (kind_ == TermKind::b && x >= 1e18) return is_long ? 6 : 4;
  return is_long ? 3 : 2;
}

uint64_t Term::least_host_lane_bytes() const {
  // Only D's parts are large, and they pile up behind a slower lane.
  constexpr uint64_t kWaitingBytes = 8 * kMiB;
  return host_thread_bytes(parameters().x, parameters().weight) + (kind_ == TermKind::d ? kWaitingBytes : 0);
}

double Term::share_before(uint64_t position, Algorithm /*algorithm*/) const {
  if (!work_) {
    work_.emplace(positions().first);
    walk(positions(), [&](Range rest) {
      const Range piece = prefix(rest, rest.first / 4 + 1);
      work_->add(piece.last, work_in(piece));
      return piece.last;
    });
  }
  return work_->share_before(position);
}

std::unique_ptr<Worker> Term::host_worker(const WorkerSettings& settings) const {
  const auto compute = [this, bench = std::make_shared<Workbench>()](Range chunk, const PartSink& sink) {
    for_each_piece(chunk, host_window(chunk.first), [&](Range window) {
      emit(sink, window, compute_on_host(window, *bench, sink.check_stop));
    });
  };
  return std::make_unique<HostWorker>(
      [this, lanes = settings.lanes](uint64_t position) {
        // A few dozen windows have most of the leaves of A + C, so with many lanes those go one by one.
        const uint64_t window = host_window(position);
        return kind_ == TermKind::a_and_c && lanes > 4 ? ChunkSizes{window, window} : chunks_of_about(window);
      },
      compute);
}

}  // namespace gpuprimes::gourdon
