// Gourdon's formula counts the primes up to x without finding them: pi(x) = A - B + C + D + Phi0 + Sigma.
//
// Let phi(n, b) count the numbers up to n that none of the first b primes divides. For a y above the cube
// root of x, what the primes up to y leave is 1, the larger primes, and products of two of those. The rule
// phi(n, b) = phi(n, b - 1) - phi(n / p_b, b - 1) unfolds that count into a tree, whose leaves are sorted by
// how hard they are to evaluate. Phi0 takes the ordinary leaves, A and C those that a table of pi answers,
// and D those that need a sieve. B removes the products of two primes, and Sigma holds what has a closed
// form.
//
// The method is Xavier Gourdon's (2001). The terms are named as in src/gourdon/pi_gourdon.cpp of Kim
// Walisch's primecount, so that they can be compared one by one.
#include "gourdon/prime_count.hpp"

#include "gourdon/device/term_workers.hpp"
#include "gourdon/terms/phi0.hpp"
#include "gourdon/terms/sigma.hpp"
#include "gourdon/total_bound.hpp"

namespace gpuprimes::gourdon {
namespace {

template <typename HostTerm>
class WithDevices final : public HostTerm {
 public:
  using HostTerm::HostTerm;
  [[nodiscard]] std::unique_ptr<Worker> device_worker(opencl::Device& device,
                                                      const WorkerSettings& settings) const override {
    return make_device_worker(*this, device, settings);
  }
};

Values phi0_and_sigma(const Tables& tables, uint64_t primes_to_root, uint64_t threads,
                      Milestones& milestones) {
  if (tables.parameters.weight.is_plain())
    return {phi0(tables, threads, milestones) + sigma(tables, primes_to_root, milestones)};
  const Classes classes(tables.parameters.weight);
  Values sums = weighted_phi0(tables, classes, threads, milestones);
  std::ranges::transform(sums, weighted_sigma(tables, classes, threads, milestones), sums.begin(),
                         std::plus());
  return sums;
}

}  // namespace

TermTotal total_of(const Term& term, const std::function<void(Consumer&)>& run) {
  if (term.is_plain()) {
    LeafSum sum(term.sieves());
    run(sum);
    return {{sum.total().sum}, term.sieves() == 0 ? 0 : sum.total().sieves.front().weight};
  }
  WeightedLeafSum sum(term.classes(), term.sieves());
  run(sum);
  return {sum.total().sums};
}

Values add_up_terms(const std::shared_ptr<SharedTables>& shared, uint64_t threads, bool overlap,
                    const StageRunner& runner) {
  const Parameters& parameters = shared->parameters();
  const auto run = [&](std::string_view name, Portion portion, const Term& term) {
    return total_of(term, [&](Consumer& consumer) { runner.run_term(name, portion, term, consumer); });
  };
  overlap = overlap && threads > 1;

  if (overlap) shared->start_building();
  const TermTotal b = run("B", {0, 0.2}, WithDevices<TermB>(shared));
  const Tables& tables = shared->on_host([&](double share) { runner.wait("tables", {0.2, 0.22}, share); });

  Background<Values> closed_sums(has_small_tables(parameters), [&](Milestones& milestones) {
    return phi0_and_sigma(tables, tables.half_primes.size() + b.leaves, overlap ? threads / 2 : threads,
                          milestones);
  });
  if (overlap) closed_sums.start();
  const TermTotal a_and_c = run("A + C", {0.22, 0.5}, WithDevices<TermAC>(shared));
  const TermTotal d = run("D", {0.5, 0.99}, WithDevices<TermD>(shared));
  Values totals = closed_sums.wait([&](double share) { runner.wait("Phi0", {0.99, 1}, share); });
  for (size_t i = 0; i < totals.size(); ++i) totals[i] += a_and_c.sums[i] - b.sums[i] + d.sums[i];
  if (parameters.weight.is_plain()) totals.front() = low_half(totals.front());
  return totals;
}

std::vector<Sum192> total_with(const std::shared_ptr<SharedTables>& shared, uint64_t threads, bool overlap,
                               const StageRunner& runner) {
  const TotalBound bound(shared->parameters().x, shared->parameters().weight);
  std::vector<Sum192> totals;
  for (const u128 rest : add_up_terms(shared, threads, overlap, runner))
    totals.push_back(bound.complete(rest));
  return totals;
}

std::unique_ptr<Term> make_term(TermKind kind, std::shared_ptr<SharedTables> tables) {
  if (kind == TermKind::b) return std::make_unique<WithDevices<TermB>>(std::move(tables));
  if (kind == TermKind::a_and_c) return std::make_unique<WithDevices<TermAC>>(std::move(tables));
  return std::make_unique<WithDevices<TermD>>(std::move(tables));
}

}  // namespace gpuprimes::gourdon
