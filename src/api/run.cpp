#include "api/run.hpp"

#include "runtime/cluster/remote_worker.hpp"
#include "runtime/journal.hpp"
#include "runtime/pipeline.hpp"

namespace gpuprimes {

Run::Run(Session& session, const std::string& job)
    : session_(session), startup_before_(session.startup_so_far()) {
  if (session.options().checkpoint == nullptr || job.empty()) return;
  journal_ = &Journal::of(*session.options().checkpoint);
  journal_->begin(job, session.options().verify);
  if (session.options().verify && !journal_->verified()) {
    session.warn(
        "the checkpoint holds work that was done without --verify; to verify all, remove it and start again");
  }
}

std::vector<uint64_t> Run::decide(const std::function<std::vector<uint64_t>()>& choose) {
  const size_t index = stage_index_++;
  if (journal_ != nullptr && journal_->stage(index) != nullptr) return journal_->stage(index)->state;
  std::vector<uint64_t> choice = choose();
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

void Run::execute(const Task& task, Consumer& consumer, const Stage& stage) {
  if (stage.reported) note(stage.algorithm, stage.placement);
  Range range = task.positions();
  if (const Journal::Stage* saved = journal_ != nullptr ? journal_->stage(stage_index_) : nullptr) {
    consumer.restore(saved->state);
    if (!saved->next) {
      ++stage_index_;
      return;
    }
    require_state(range.first <= *saved->next && *saved->next <= range.last);
    range.first = *saved->next;
  }

  const Options& options = session_.options();
  const bool verify = options.verify && stage.verify_chunks;
  PeerLanes peers(stage.placement.peers ? options.cluster : nullptr, task.encode(), options, stage.algorithm,
                  verify);
  std::vector<Lane> lanes = session_.make_lanes(task, stage.placement, stage.algorithm, verify);
  for (Lane& lane : peers.collect([&](const std::string& message) { session_.warn(message); })) {
    note_device(lane.device);
    lanes.push_back(std::move(lane));
  }
  run_lanes(range, lanes, consumer, stage, task.positions().first);
  if (journal_ != nullptr) journal_->save(stage_index_, {std::nullopt, consumer.save()});
  ++stage_index_;

  std::map<std::string, Usage> by_device;
  for (const Lane& lane : lanes) by_device[lane.device] += lane.worker->usage();
  for (const auto& [device, usage] : by_device) {
    info_.seconds.kernel += usage.kernel_seconds;
    info_.seconds.transfer += usage.transfer_seconds;
    info_.seconds.sort += usage.sort_seconds;
    info_.device_memory_bytes = std::max(info_.device_memory_bytes, usage.peak_device_bytes);
  }
}

void Run::run_lanes(Range range, std::vector<Lane>& lanes, Consumer& consumer, const Stage& stage,
                    uint64_t first_position) {
  uint64_t next = range.first;
  const auto save = [&] {
    if (journal_ != nullptr) journal_->save(stage_index_, {next, consumer.save()});
  };
  PipelineHooks hooks;
  hooks.accept = [&](const Part& part, const std::string& device) {
    const Stopwatch accepting;
    try {
      const bool wants_more = consumer.accept(part);
      next = part.range.last + 1;
      info_.seconds.output += accepting.seconds();
      return wants_more;
    } catch (const WrongResult& error) {
      throw WrongResult::from(device, error.what());
    }
  };
  hooks.tick = [&] {
    if (journal_ != nullptr && journal_->due()) save();
    const double total = static_cast<double>(std::min(range.last, stage.expected_last) - first_position) + 1;
    const Progress progress{stage.name, std::min(static_cast<double>(next - first_position), total), total,
                            stage.unit};
    if (!session_.options().on_progress || session_.options().on_progress(progress)) return;
    save();
    throw Error(ErrorKind::cancelled, "the work was cancelled");
  };
  hooks.warn = [&](const std::string& message) { session_.warn(message); };
  hooks.before_failing = save;
  if (journal_ != nullptr) {
    hooks.tick_seconds = std::clamp(journal_->seconds_between_saves(), 0.002, hooks.tick_seconds);
    // A file that cannot be written is better found out now.
    save();
  }
  run_pipeline(range, lanes, hooks);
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
