#include "runtime/host_race.hpp"

#include "core/parallel.hpp"
#include "runtime/chunk_board.hpp"
#include "runtime/pipeline.hpp"

namespace gpuprimes {
namespace {

constexpr double kPlainlyFaster = 5;  // hosts differ from their estimate by less
constexpr double kWinningLead = 1.1;
constexpr double kWarmUpSeconds = 0.25;
constexpr double kShortestRaceSeconds = 0.2;
constexpr double kUsualRaceSeconds = 0.5;

}  // namespace

HostRace::HostRace(Session& session, const Task& task, const Route& route, Range positions, bool verify)
    : session_(session),
      task_(task),
      algorithm_(route.host_algorithm),
      verify_(verify),
      estimated_host_seconds_(route.placement.automatic->host_seconds),
      estimated_host_pace_(static_cast<double>(width(positions)) / estimated_host_seconds_),
      probation_(session.track_record().probation(route.placement.devices.front()->found(),
                                                  route.placement.automatic->kind())) {}

HostRace::~HostRace() {
  count_time();
  stop_ = true;
  // Races that end before they can be judged would otherwise slow every later question down.
  const bool ends_early = running_.valid() && since_start_.seconds() < kShortestRaceSeconds;
  if (ends_early && std::uncaught_exceptions() == 0 && probation_.race_seconds > kUsualRaceSeconds)
    probation_.passed = true;
}

// Its pace at first says little: tables are being made, and the first positions may be the dearest.
bool HostRace::gpu_may_be_plainly_faster(Pace gpu) const {
  return age_.seconds() < std::min(kWarmUpSeconds, estimated_host_seconds_ / kPlainlyFaster) ||
         gpu.at_most > kPlainlyFaster * estimated_host_pace_;
}

void HostRace::count_time() {
  const double seconds = since_counted_.seconds();
  since_counted_ = {};
  probation_.gpu_seconds += seconds;
  if (running_.valid()) probation_.race_seconds += seconds;
}

void HostRace::start_host(Range rest) {
  Route route{.placement = {.host = true}, .algorithm = algorithm_, .positions = rest};
  host_ = make_lanes(session_, task_, route, verify_);
  for (const Lane& lane : host_.lanes)
    positions_in_round_ += static_cast<double>(lane.worker->chunk_sizes(rest.first).smallest);
  since_start_ = {};
  running_ = start_beside(2, [this, rest] {
    PipelineHooks hooks;
    hooks.accept = [&](const Part& part, const Lane& /*lane*/) {
      host_positions_ = static_cast<double>(width({rest.first, part.range.last}));
      return true;
    };
    hooks.tick = [&](double /*positions_under_way*/) {
      if (stop_) throw ChunkWithdrawn{};
    };
    hooks.tick_seconds = 0.005;
    run_pipeline(rest, host_.lanes, hooks);
    host_finish_seconds_ = since_start_.seconds();
  });
}

bool HostRace::host_has_won(Range rest, Pace gpu) {
  count_time();
  if (probation_.passed || probation_.gpu_seconds < kWarmUpSeconds) return false;
  // The host's results are dropped here, but would have to pass through the same consumer.
  const bool host_could_gain = 2 * probation_.consumer_seconds < probation_.gpu_seconds;
  if (!running_.valid()) {
    if (!host_could_gain || gpu_may_be_plainly_faster(gpu)) return false;
    start_host(rest);
  }
  // The host's threads may slow down the one that feeds the GPU, so the GPU's best counts.
  if (gpu.measured) best_gpu_pace_ = std::max(best_gpu_pace_, gpu.at_most);
  const double gpu_pace = std::max(best_gpu_pace_, gpu.at_most);

  const double finish_seconds = host_finish_seconds_;
  const double seconds = finish_seconds != 0 ? finish_seconds : since_start_.seconds();
  if (finish_seconds == 0 && seconds < kShortestRaceSeconds) return false;
  if (host_could_gain && host_positions_ / seconds > kWinningLead * gpu_pace) return true;
  // High up, the host's first results take seconds.
  probation_.passed = gpu.measured && probation_.race_seconds >
                                          std::max(kUsualRaceSeconds, 3 * positions_in_round_ / gpu_pace);
  stop_ = probation_.passed;
  return false;
}

}  // namespace gpuprimes
