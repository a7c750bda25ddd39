// The questions about numbers that the caller brings.
#include "gpuprimes/engine.hpp"

#include "api/batch_costs.hpp"
#include "api/planner.hpp"
#include "batch/batch.hpp"
#include "os/machine.hpp"

namespace gpuprimes {
namespace {

/// Its state is how many were found. No checkpoint holds that, since the answers are only ever in memory.
template <typename Item>
class BatchConsumer final : public ConsumerOf<Item, uint64_t> {
 public:
  explicit BatchConsumer(std::function<void(const PartOf<Item>&)> receive) : receive_(std::move(receive)) {}
  [[nodiscard]] uint64_t found() const { return this->state_; }

 private:
  bool take(const PartOf<Item>& part) override {
    this->state_ += part.found;
    receive_(part);
    return true;
  }

  std::function<void(const PartOf<Item>&)> receive_;
};

using BatchSeconds = double (*)(Machine, std::span<const uint64_t>, uint64_t);

Route plan_batch(Session& session, std::span<const uint64_t> numbers, BatchSeconds seconds) {
  const Algorithm algorithm = session.options().algorithm;
  require_argument(algorithm == Algorithm::automatic || algorithm == Algorithm::test,
                   "given numbers are always answered by the primality test; leave the algorithm as auto");
  const Way way{Algorithm::test,
                [&](Machine machine) { return seconds(machine, numbers, session.host_threads()); }};
  return choose_route(session, std::array{way}, seconds == factoring_seconds ? "factoring" : "testing");
}

template <typename BatchTask>
void run_batch(Session& session, std::span<const uint64_t> numbers, BatchSeconds seconds,
               const std::function<void(const PartOf<typename BatchTask::Item>&)>& receive) {
  Run run(session, "");
  const auto route_for = [&](Range rest) {
    return plan_batch(session, numbers.subspan(rest.first), seconds);
  };
  BatchConsumer<typename BatchTask::Item> consumer(receive);
  run.answer([&] {
    if (numbers.empty()) {
      run.note(Algorithm::test, route_for({}).placement);
    } else {
      run.execute(BatchTask(numbers), consumer, {route_for});
    }
    return consumer.found();
  });
}

}  // namespace

std::vector<uint8_t> Engine::is_prime(std::span<const uint64_t> numbers) {
  std::vector<uint8_t> verdicts;
  is_prime(numbers, verdicts);
  return verdicts;
}

void Engine::is_prime(std::span<const uint64_t> numbers, std::vector<uint8_t>& verdicts) {
  verdicts.clear();
  os::reserve_in_huge_pages(verdicts, numbers.size());
  run_batch<PrimalityTask>(*session_, numbers, testing_seconds, [&](const PartOf<uint8_t>& part) {
    verdicts.insert(verdicts.end(), part.payload.items.begin(), part.payload.items.end());
  });
}

void Engine::expect_factoring(std::span<const uint64_t> numbers) {
  Run run(*session_, "");
  run.answer([&] {
    run.note(Algorithm::test, plan_batch(*session_, numbers, factoring_seconds).placement);
    return 0U;
  });
}

Factorizations Engine::factor(std::span<const uint64_t> numbers) {
  Factorizations result;
  factor(numbers, result);
  return result;
}

void Engine::factor(std::span<const uint64_t> numbers, Factorizations& result) {
  result.factors.clear();
  result.starts.assign(1, 0);
  os::reserve_in_huge_pages(result.starts, numbers.size() + 1);
  os::reserve_in_huge_pages(result.factors, 5 * numbers.size());
  run_batch<FactorTask>(*session_, numbers, factoring_seconds,
                        [&](const PartOf<uint64_t>& part) { FactorTask::append(part, result); });
}

}  // namespace gpuprimes
