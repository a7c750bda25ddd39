#include "big_factors/curve_search.hpp"

#include "big_factors/big_curves.hpp"
#include "big_factors/device_curves.hpp"
#include "big_factors/divisors.hpp"
#include "runtime/device_worker.hpp"

namespace gpuprimes {
namespace {

// A checkpoint keeps nothing of a wave under way. So a wave lasts a few seconds at most, which is this much
// of one work-item's costs, or else it adds only a small share to the curves before it.
constexpr double kPatientCost = 4e7;
constexpr uint64_t kCurvesBeforeOverLongWave = 20;

void emit_outcome(const SinkOf<uint64_t>& sink, Range tried, const std::optional<BigCurves::Find>& found) {
  if (!found) return sink.emit({tried, 0, {}});
  const uint64_t last = std::min(found->curve, tried.last);
  const std::span<const uint64_t> words = found->divisor.all_words();
  sink.emit({{tried.first, last}, 1, Words(words.begin(), words.end())});
  if (last != tried.last) sink.emit({{last + 1, tried.last}, 0, {}});
}

// How many of these curves one wave should stand for.
uint64_t curves_in_wave(const CurveProgram& program, Range curves) {
  const double cost_of_bound = program.shape.square_cost() / static_cast<double>(program.shape.team);
  const uint64_t too_many = first_where({2, width(curves) + 1}, [&](uint64_t count) {
    const Wave wave = wave_for(prefix(curves, count), program.curves_to_fill);
    return wave.curves > program.curves_to_fill ||
           (static_cast<double>(wave.first_bound) * cost_of_bound > kPatientCost &&
            count > curves.first / kCurvesBeforeOverLongWave);
  });
  return too_many - 1;
}

}  // namespace

std::unique_ptr<Worker> CurveTask::host_worker(const WorkerSettings& /*settings*/) const {
  const std::shared_ptr<BigCurves> curves = std::make_shared<BigCurves>(n_);
  return std::make_unique<HostWorker>(
      always({curves->lanes(), curves->lanes()}), [curves](Range chunk, SinkOf<uint64_t> sink) {
        for_each_piece(chunk, curves->lanes(), [&](Range piece) {
          emit_outcome(sink, piece, curves->try_from(piece.first, sink.check_stop));
        });
      });
}

std::unique_ptr<Worker> CurveTask::device_worker(opencl::Device& device,
                                                 const WorkerSettings& settings) const {
  const CurveProgram program = CurveProgram::build(device, settings, bits());
  const auto sizes = [program, all = settings.positions.value_or(planned_),
                      devices = settings.devices](uint64_t position) {
    const Range rest{position, std::max(all.last, position)};
    const uint64_t most = curves_in_wave(program, prefix(rest, divide_up(width(all), devices)));
    const uint64_t curves = even_piece(width(rest), most);
    return ChunkSizes{curves, curves};
  };
  const auto set_up_queue = [this, program,
                             threads = settings.threads](opencl::Queue& queue) -> ComputeChunk {
    const std::shared_ptr<DeviceCurves> curves = std::make_shared<DeviceCurves>(queue, program, threads);
    return [this, curves, at_once = program.curves_to_fill](Range chunk, SinkOf<uint64_t> sink) {
      const Integer divisor = curves->search({&n_, 1}, wave_for(chunk, at_once), chunk.first).front();
      // The wave may have met other factors too, so it does not count as tried on what is left.
      emit_outcome(sink, chunk,
                   divisor == 1 ? std::nullopt : std::optional<BigCurves::Find>({chunk.first, divisor}));
    };
  };
  return std::make_unique<DeviceWorker>(device, settings, sizes, set_up_queue);
}

double CurveTask::share_before(uint64_t position, Algorithm /*algorithm*/) const {
  return std::min(effort_of_curves(position) / effort_of_curves(planned_.last + 1), 1.0);
}

CurveConsumer::CurveConsumer(const Integer& n, Range planned, std::function<void(uint64_t)> on_progress)
    : n_(n), last_curve_(planned.last), on_progress_(std::move(on_progress)) {
  state_.next_curve = planned.first;
}

void CurveConsumer::restore(std::span<const uint64_t> words) {
  ConsumerOf::restore(words);
  on_progress_(state_.next_curve);
}

bool CurveConsumer::take(const PartOf<uint64_t>& part) {
  state_.next_curve = part.range.last + 1;
  if (part.found != 0) state_.divisor = Integer::from_words(part.payload.items);
  require_result(fits(state_), part.range, "gives a false divisor");
  if (part.found == 0) on_progress_(state_.next_curve);
  return part.found == 0 && part.range.last < last_curve_;
}

bool CurveConsumer::fits(const CurveOutcome& saved) const {
  return saved.next_curve <= kMostCurves && is_divisor_below(saved.divisor, n_);
}

}  // namespace gpuprimes
