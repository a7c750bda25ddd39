#include "summatory/prime_count.hpp"

#include "core/parallel.hpp"
#include "summatory/phi0.hpp"
#include "summatory/sigma.hpp"
#include "summatory/term_ac.hpp"
#include "summatory/term_b.hpp"
#include "summatory/term_d.hpp"

namespace gpuprimes::gourdon {

uint64_t count_primes(const Parameters& parameters, uint64_t threads, bool overlap,
                      const RunStage& run_stage) {
  const auto total_of = [&](std::string_view name, const Term& term) {
    LeafSum sum(term.sieves());
    run_stage(name, term, sum);
    return sum.total();
  };
  const uint64_t beside = overlap ? threads : 1;

  std::future<std::shared_ptr<const Tables>> building =
      start_beside(beside, [&] { return Tables::build(parameters, threads); });
  const Stretch b = total_of("B", TermB(parameters));
  const std::shared_ptr<const Tables> tables = building.get();

  const uint64_t primes_to_root = tables->primes.size() + b.sieves.front().weight;
  std::future<uint64_t> phi0_and_sigma = start_beside(beside, [&] {
    return phi0(*tables, overlap ? std::max<uint64_t>(threads / 2, 1) : threads) +
           sigma(*tables, primes_to_root);
  });
  const Stretch a_and_c = total_of("A + C", TermAC(tables));
  const Stretch d = total_of("D", TermD(tables));
  return a_and_c.sum - b.sum + d.sum + phi0_and_sigma.get();
}

std::unique_ptr<Term> make_term(const TermName& name, uint64_t threads) {
  const Parameters parameters(name.x, name.y, name.z);
  switch (name.kind) {
    case TermKind::b:
      return std::make_unique<TermB>(parameters);
    case TermKind::a_and_c:
      return std::make_unique<TermAC>(Tables::build(parameters, threads));
    case TermKind::d:
      break;
  }
  return std::make_unique<TermD>(Tables::build(parameters, threads));
}

}  // namespace gpuprimes::gourdon
