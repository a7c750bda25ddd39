#include "summatory/first_use.hpp"

#include "runtime/first_use.hpp"
#include "summatory/prime_count.hpp"

namespace gpuprimes::gourdon {

bool adds_up_rightly(TermKind kind, opencl::Device& device, const WorkerSettings& settings) {
  // Above 2^32, with leaves of every kind, and with a y so large that there is little to sieve.
  const std::unique_ptr<Term> term = make_term({kind, 5'000'000'000, 50'000, 60'000}, 1);
  const auto sum_by = [&](Worker& worker) {
    LeafSum sum(term->sieves());
    worker.compute(term->positions(), {[&](const Part& part) { sum.accept(part); }, [] {}});
    return sum.total().sum;
  };
  const WorkerSettings alone = sample_settings(settings, Algorithm::gourdon);
  return sum_by(*term->device_worker(device, alone)) == sum_by(*term->host_worker(alone));
}

}  // namespace gpuprimes::gourdon
