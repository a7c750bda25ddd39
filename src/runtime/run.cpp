#include "runtime/run.hpp"

#include <fmt/format.h>

#include "core/wording.hpp"
#include "runtime/cluster/remote_worker.hpp"
#include "runtime/journal.hpp"
#include "runtime/lane_set.hpp"
#include "runtime/pipeline.hpp"

namespace gpuprimes {

Run::Run(Session& session, const std::string& job)
    : session_(session), startup_before_(session.startup_so_far()) {
  if (session.options().checkpoint == nullptr || job.empty()) return;
  journal_ = &Journal::of(*session.options().checkpoint);
  journal_->begin(job, session.options().verify);
  if (session.options().verify && !journal_->verified()) {
    session.warn(fmt::format(
        "the checkpoint holds work that was done without {}; to verify all, remove it and start again",
        wording.verify));
  }
}

Words Run::decide_in_words(const std::function<Words()>& choose) {
  const size_t index = stage_index_++;
  if (journal_ != nullptr && journal_->stage(index) != nullptr) return journal_->stage(index)->state;
  Words choice = choose();
  if (journal_ != nullptr) journal_->save(index, {std::nullopt, choice});
  return choice;
}

void Run::note_device(const std::string& name) {
  if (std::count(info_.devices.begin(), info_.devices.end(), name) == 0) info_.devices.push_back(name);
}

void Run::note(Algorithm algorithm, const Placement& placement) {
  if (info_.algorithm == Algorithm::automatic) info_.algorithm = algorithm;
  for (const opencl::Device* device : placement.devices) note_device(device->label());
  if (placement.host) note_device("host");
}

void Run::execute(const Task& task, Consumer& consumer, const StagePlan& plan) {
  note(plan.algorithm, plan.placement);
  Range rest = task.positions();
  if (const Journal::SavedStage* saved = journal_ != nullptr ? journal_->stage(stage_index_) : nullptr) {
    consumer.restore(saved->state);
    if (!saved->next) {
      ++stage_index_;
      return;
    }
    require_state(encloses(rest, {*saved->next, rest.last}));
    rest.first = *saved->next;
  }

  const Options& options = session_.options();
  const bool verify = options.verify && plan.verify_chunks;
  PeerLanes peers(plan.placement.peers && !plan.task_for_peers.empty() ? options.cluster : nullptr,
                  {PeerOptions::of(options), plan.algorithm, verify, plan.task_for_peers});
  Placement placement = plan.placement;
  for (bool finished = false; !finished;) {
    LaneSet set = make_lanes(session_, task, placement, plan.algorithm, verify);
    for (const Lane& lane :
         peers.lanes([&](const std::string& cause) { session_.warn_of_lost_device(cause); })) {
      note_device(lane.device_name);
      set.lanes.push_back(lane);
    }
    try {
      feed(consumer, rest, set.lanes, plan, task.positions().first);
      finished = true;
    } catch (const DeviceLost& lost) {
      if (!placement.leave_out(lost.device)) throw;
      session_.warn_of_lost_device(lost.what());
    }
    set.add_usage_to(info_);
  }
  if (journal_ != nullptr) journal_->save(stage_index_, {std::nullopt, consumer.save()});
  ++stage_index_;
}

void Run::feed(Consumer& consumer, Range& rest, std::span<Lane> lanes, const StagePlan& plan,
               uint64_t first_position) {
  const auto save = [&] {
    if (journal_ != nullptr) journal_->save(stage_index_, {rest.first, consumer.save()});
  };
  PipelineHooks hooks;
  hooks.accept = [&](const Part& part, const Lane& lane) {
    const Stopwatch accepting;
    try {
      const bool wants_more = consumer.accept(part);
      rest.first = part.range.last + 1;
      info_.seconds.output += accepting.seconds();
      return wants_more;
    } catch (const WrongResult& error) {
      throw WrongResult::from(lane.device_name, error.what());
    }
  };
  hooks.tick = [&] {
    if (journal_ != nullptr && journal_->due()) save();
    const double total = static_cast<double>(std::min(rest.last, plan.expected_last) - first_position) + 1;
    const Progress progress{plan.name, std::min(static_cast<double>(rest.first - first_position), total),
                            total, "numbers"};
    if (!session_.options().on_progress || session_.options().on_progress(progress)) return;
    save();
    throw Error(ErrorKind::cancelled, "the work was cancelled");
  };
  hooks.on_device_failure = [&](const std::string& cause) { session_.warn_of_lost_device(cause); };
  hooks.before_failing = save;
  if (journal_ != nullptr) {
    hooks.tick_seconds = std::clamp(journal_->seconds_between_saves(), 0.002, hooks.tick_seconds);
    // A file that cannot be written is better found out now.
    save();
  }
  run_pipeline(rest, lanes, hooks);
}

void Run::answer(const std::function<uint64_t()>& work) {
  try {
    info_.found = work();
  } catch (const WrongResult& error) {
    if (journal_ == nullptr) throw;
    throw WrongResult(std::string(error.what()) +
                      ". The checkpoint may hold wrong results; remove it to start again");
  }
  const Timings startup = session_.startup_so_far();
  info_.seconds.discovery = startup.discovery - startup_before_.discovery;
  info_.seconds.build = startup.build - startup_before_.build;
  info_.seconds.compute = std::max(stopwatch_.seconds() - info_.seconds.startup(), 0.0);
  session_.last_run = info_;
}

}  // namespace gpuprimes
