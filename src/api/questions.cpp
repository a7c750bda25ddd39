#include "api/questions.hpp"

#include "api/planner.hpp"

namespace gpuprimes {

void ask(Run& run, const Question& question, Consumer& consumer) {
  const Stage stage = plan_question(run.session(), question);
  if (question.selection.starts_within(question.range)) {
    run.execute(QuestionTask(question), consumer, stage);
  } else {
    run.note(stage.algorithm, stage.placement);
  }
}

uint64_t ask_tally(Run& run, Range range, const Selection& selection, const Table& table,
                   const TallyConsumer::Receive& receive) {
  const Question question{.product = Product::tally,
                          .range = range,
                          .selection = selection,
                          // The sum is the checksum that verification compares.
                          .with_sums = table.sums || run.session().options().verify,
                          .step = table.every,
                          .classes = std::max<uint64_t>(table.modulus, 1)};
  TallyConsumer consumer(question, table.sums, receive);
  ask(run, question, consumer);
  return consumer.finish();
}

uint64_t count_matches(Run& run, Range range, const Selection& selection) {
  return ask_tally(run, range, selection, {}, [](std::span<const TableRow> /*rows*/) {});
}

Listed ask_list(Run& run, Product product, Range range, const Selection& selection, uint64_t limit,
                const std::function<void(const Payload&)>& receive) {
  Question question{.product = product, .range = range, .selection = selection, .expected_last = range.first};
  for (int refinement = 0; refinement < 2; ++refinement) {
    const double span = 1.1 * (static_cast<double>(limit) + 8) * selection.spacing(question.expected_last);
    question.expected_last =
        saturating_add(range.first, saturating_add(saturating_cast(span), selection.reach()));
  }
  ListConsumer consumer(question, limit, receive);
  ask(run, question, consumer);
  return {consumer.found(), consumer.last_found()};
}

}  // namespace gpuprimes
