#include "api/scans.hpp"

#include "api/planner.hpp"
#include "api/remote_task.hpp"
#include "scan/scan_task.hpp"

namespace gpuprimes {

void plan_and_execute(Run& run, const Question& question, Consumer& consumer) {
  StagePlan plan = plan_scan(run.session(), scan_of(question), demands_of(question));
  plan.task_for_peers = to_words(RemoteTask(question));
  run.note(plan.algorithm, plan.placement);
  if (const std::unique_ptr<Task> task = make_scan_task(question)) run.execute(*task, consumer, plan);
}

uint64_t ask_tally(Run& run, const Scan& scan, const Table& table, const TallyConsumer::Receive& receive) {
  const Tally tally{.scan = scan,
                    // The sum is the checksum that verification compares.
                    .with_sums = table.sums || run.session().options().verify,
                    .step = table.every,
                    .classes = std::max<uint64_t>(table.modulus, 1)};
  TallyConsumer consumer(tally, table.sums, receive);
  ask(run, tally, consumer);
  return consumer.finish();
}

uint64_t count_matches(Run& run, const Scan& scan) {
  return ask_tally(run, scan, {}, [](std::span<const TableRow> /*rows*/) {});
}

uint64_t expected_end(const Scan& scan, uint64_t limit) {
  uint64_t end = scan.range.first;
  for (int refinement = 0; refinement < 2; ++refinement) {
    const double span = 1.1 * (static_cast<double>(limit) + 8) * scan.selection.spacing(end);
    end = saturating_add(scan.range.first, saturating_add(saturating_cast(span), scan.selection.reach()));
  }
  return end;
}

}  // namespace gpuprimes
