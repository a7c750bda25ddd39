#include "big_factors/sieve_search.hpp"

#include "big_factors/divisors.hpp"
#include "math/factoring/quadratic_sieve.hpp"

namespace gpuprimes {
namespace {

struct SavedRelations {
  Integer divisor;
  Words relations;

  void fields(auto& words) {
    words(divisor);
    words.rest(relations);
  }
};

}  // namespace

std::unique_ptr<Worker> SieveTask::host_worker(const WorkerSettings& /*settings*/) const {
  const std::shared_ptr<QuadraticSieve> sieve = std::make_shared<QuadraticSieve>(base_);
  return std::make_unique<HostWorker>(always({1, 1}), [sieve](Range chunk, SinkOf<uint64_t> sink) {
    Words relations;
    relations.reserve(kKiB);
    for (uint64_t family = chunk.first; family <= chunk.last; ++family) {
      for (bool goes_on = sieve->polynomials().start_family(family); goes_on;
           goes_on = sieve->polynomials().go_to_next()) {
        sink.check_stop();
        sieve->sieve(relations);
      }
    }
    sink.emit({chunk, 0, std::move(relations)});
  });
}

bool RelationConsumer::accept(const Part& part) {
  divisor_ = finder_.add(typed_part<uint64_t>(part).payload.items);
  // Powers are never sieved, and for any other number this would take 64 failures in a row.
  require_result(!finder_.is_hopeless(), part.range, "gives relations that lead to no divisor");
  on_progress_();
  return divisor_ == 1;
}

Words RelationConsumer::save() const {
  return to_words(SavedRelations{divisor_, divisor_ == 1 ? finder_.relations() : Words()});
}

void RelationConsumer::restore(std::span<const uint64_t> words) {
  SavedRelations saved;
  require_state(from_words(words, saved) && is_divisor_below(saved.divisor, n_));
  divisor_ = saved.divisor;
  for (std::span<const uint64_t> rest = saved.relations; !rest.empty() && divisor_ == 1;) {
    const Relation relation(rest);
    require_state(finder_.holds(relation));
    divisor_ = finder_.add(relation.words());
    rest = rest.subspan(relation.length());
    check_stop_();
  }
  on_progress_();
}

}  // namespace gpuprimes
