#include "summatory/prime_count.hpp"

#include <future>

#include "summatory/easy_leaves.hpp"
#include "summatory/hard_leaves.hpp"
#include "summatory/large_primes.hpp"
#include "summatory/phi0.hpp"
#include "summatory/sigma.hpp"

namespace gpuprimes::gourdon {

uint64_t count_primes(const Parameters& parameters, uint64_t threads, const RunStage& run_stage) {
  const auto sum_of = [&](std::string_view name, const Term& term) {
    LeafSum sum(term.sieves());
    run_stage(name, term, sum);
    return sum;
  };
  // The host's share runs beside the stages, which leave it idle if they are on a GPU.
  const std::launch beside = threads > 1 ? std::launch::async | std::launch::deferred : std::launch::deferred;

  std::future<std::shared_ptr<const Tables>> building =
      std::async(beside, [&] { return Tables::build(parameters, threads); });
  const LeafSum b = sum_of("B", LargePrimeLeaves(parameters));
  const std::shared_ptr<const Tables> tables = building.get();

  const uint64_t primes_to_root = tables->primes.size() + b.weight(0);
  std::future<uint64_t> phi0_and_sigma = std::async(beside, [&] {
    return phi0(*tables, std::max<uint64_t>(threads / 2, 1)) + sigma(*tables, primes_to_root);
  });
  const LeafSum a_and_c = sum_of("A + C", EasyLeaves(tables));
  const LeafSum d = sum_of("D", HardLeaves(tables));
  return a_and_c.value() - b.value() + d.value() + phi0_and_sigma.get();
}

std::unique_ptr<Task> decode_task(std::span<const uint64_t> words, uint64_t threads) {
  if (words.size() == 5 && words[2] >= kSmallestX) {
    const Parameters parameters(words[2], words[3], words[4]);
    switch (static_cast<TermKind>(words[1])) {
      case TermKind::large_primes:
        return std::make_unique<LargePrimeLeaves>(parameters);
      case TermKind::easy_leaves:
        return std::make_unique<EasyLeaves>(Tables::build(parameters, threads));
      case TermKind::hard_leaves:
        return std::make_unique<HardLeaves>(Tables::build(parameters, threads));
    }
  }
  throw Error(ErrorKind::invalid_argument,
              "another process sent an unknown task; run the same version everywhere");
}

}  // namespace gpuprimes::gourdon
