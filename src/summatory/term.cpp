#include "summatory/term.hpp"

namespace gpuprimes::gourdon {
namespace {

class HostWorker final : public Worker {
 public:
  explicit HostWorker(const Term& term) : term_(term) {}

  [[nodiscard]] ChunkSizes chunk_sizes(uint64_t position) const override {
    return chunks_of_about(term_.host_window(position));
  }

  void compute(Range chunk, const PartSink& sink) override {
    for_each_piece(chunk, term_.host_window(chunk.first),
                   [&](Range window) { sink.emit(term_.compute_on_host(window, sink.check_stop)); });
  }

 private:
  const Term& term_;
};

}  // namespace

bool LeafSum::accept(const Part& part) {
  const std::span<const uint64_t> words = part.payload.as<uint64_t>();
  if (words.size() % 2 == 0 || words.size() > state_.size())
    throw WrongResult("its part of a prime count is malformed");
  state_[0] += words[0];
  for (size_t weight = 1; weight < words.size(); weight += 2) {
    const size_t survivors = weight + 1;
    if (words[survivors] > width(part.range)) {
      throw WrongResult("it counted more numbers than there are");
    }
    state_[0] += words[weight] * state_[survivors];
    state_[weight] += words[weight];
    state_[survivors] += words[survivors];
  }
  return true;
}

void LeafSum::restore(std::span<const uint64_t> state) {
  require_state(state.size() == state_.size());
  state_.assign(state.begin(), state.end());
}

std::unique_ptr<Worker> Term::host_worker(const WorkerSettings& /*settings*/) const {
  return std::make_unique<HostWorker>(*this);
}

std::vector<uint64_t> Term::encode() const {
  return {static_cast<uint64_t>(TaskKind::gourdon_term), static_cast<uint64_t>(kind_), parameters_.x,
          parameters_.y, parameters_.z};
}

}  // namespace gpuprimes::gourdon
