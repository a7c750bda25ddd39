#include "runtime/brief_run.hpp"

#include <thread>

#include "runtime/chunk_board.hpp"

namespace gpuprimes {
namespace {

void run_in_chunks(uint64_t ChunkSizes::*size, Range range, Lane& lane, const PipelineHooks& hooks) {
  const std::thread::id caller = std::this_thread::get_id();
  Stopwatch since_tick;
  // The work may take far longer than was expected.
  const auto tick_if_due = [&] {
    if (std::this_thread::get_id() != caller || since_tick.seconds() < hooks.tick_seconds) return;
    if (hooks.tick) hooks.tick(0);
    since_tick = {};
  };
  std::optional<Range> owed;
  bool wants_more = true;
  const auto emit = [&](const Part& part) {
    ASSERT(std::this_thread::get_id() == caller);
    if (!owed || part.range.first != owed->first || !encloses(*owed, part.range))
      throw WrongResult::from(lane.device_name, "it answered for numbers that it was not asked about");
    owed =
        part.range.last == owed->last ? std::nullopt : std::optional(Range{part.range.last + 1, owed->last});
    wants_more = hooks.accept(part, lane) && part.range.last != range.last;
    if (wants_more) tick_if_due();
    if (!wants_more && owed) throw ChunkWithdrawn{};
  };
  for (uint64_t first = range.first; wants_more;) {
    const Range chunk = prefix({first, range.last}, lane.worker->chunk_sizes(first).*size);
    owed = chunk;
    try {
      lane.worker->compute(chunk, {emit, tick_if_due});
    } catch (const ChunkWithdrawn&) {
      // This run may be part of a lane's work, whose own chunk can be withdrawn.
      if (wants_more) throw;
      return;
    }
    if (owed) throw WrongResult::from(lane.device_name, "it left part of its chunk unanswered");
    first = chunk.last + 1;
  }
}

}  // namespace

void run_briefly(Range range, Lane& lane, const PipelineHooks& hooks) {
  run_in_chunks(&ChunkSizes::smallest, range, lane, hooks);
}

void run_briefly(Range range, Lane& lane, Consumer& consumer, const StopCheck& check_stop) {
  PipelineHooks hooks;
  hooks.accept = [&](const Part& part, const Lane& /*lane*/) { return consumer.accept(part); };
  hooks.tick = [&](double /*positions_under_way*/) { check_stop(); };
  hooks.tick_seconds = 0;
  run_in_chunks(&ChunkSizes::largest, range, lane, hooks);
}

}  // namespace gpuprimes
