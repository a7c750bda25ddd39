#include "summatory/term.hpp"

namespace gpuprimes::gourdon {

bool LeafSum::take(const PartOf<uint64_t>& part) {
  Stretch next;
  if (!from_words(part.payload.items, next) || next.sieves.size() > state_.sieves.size())
    throw WrongResult("its part of a prime count is malformed");
  state_.sum += next.sum;
  for (size_t i = 0; i < next.sieves.size(); ++i) {
    if (next.sieves[i].survivors > width(part.range))
      throw WrongResult("it counted more numbers than there are");
    Stretch::Sieve& before = state_.sieves[i];
    state_.sum += next.sieves[i].weight * before.survivors;
    before.weight += next.sieves[i].weight;
    before.survivors += next.sieves[i].survivors;
  }
  return true;
}

std::unique_ptr<Worker> Term::host_worker(const WorkerSettings& /*settings*/) const {
  const auto compute = [this, bench = std::make_shared<Workbench>()](Range chunk, const PartSink& sink) {
    for_each_piece(chunk, host_window(chunk.first), [&](Range window) {
      emit(sink, window, compute_on_host(window, *bench, sink.check_stop));
    });
  };
  return std::make_unique<HostWorker>(
      [this](uint64_t position) { return chunks_of_about(host_window(position)); }, compute);
}

}  // namespace gpuprimes::gourdon
