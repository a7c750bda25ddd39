#include "big_factors/curve_round.hpp"

#include "big_factors/big_curves.hpp"
#include "big_factors/device_curves.hpp"
#include "big_factors/divisors.hpp"
#include "runtime/consumer.hpp"
#include "runtime/device_worker.hpp"

namespace gpuprimes {

// Searches on one number take their curves' numbers as seeds.
CurveRound::CurveRound(std::vector<Integer> numbers, Range curves, uint64_t seed)
    : numbers_(std::move(numbers)), curves_(curves), seed_(kMostCurves + seed) {
  for (const Integer& number : numbers_) bits_ = std::max(bits_, number.bits());
}

std::unique_ptr<Worker> CurveRound::host_worker(const WorkerSettings& /*settings*/) const {
  return std::make_unique<HostWorker>(always({1, 1}), [this](Range chunk, SinkOf<uint64_t> sink) {
    for (uint64_t index = chunk.first; index <= chunk.last; ++index) {
      BigCurves curves(numbers_[index]);
      std::optional<BigCurves::Find> found;
      for (uint64_t first = curves_.first; first <= curves_.last && !found; first += curves.lanes())
        found = curves.try_from(first, sink.check_stop);
      sink.emit(part_of({index, index}, std::array{found ? found->divisor : Integer(1)}));
    }
  });
}

std::unique_ptr<Worker> CurveRound::device_worker(opencl::Device& device,
                                                  const WorkerSettings& settings) const {
  const CurveProgram program = CurveProgram::build(device, settings, bits_);
  // Fewer numbers would each need more curves, with a bound below the best.
  const uint64_t filling = divide_up(program.curves_to_fill, wave_for(curves_, 1).curves);
  const uint64_t size = divide_up(numbers_.size(), std::max(numbers_.size() / filling, settings.devices));
  const auto set_up_queue = [this, program,
                             threads = settings.threads](opencl::Queue& queue) -> ComputeChunk {
    const std::shared_ptr<DeviceCurves> curves = std::make_shared<DeviceCurves>(queue, program, threads);
    return [this, curves, at_once = program.curves_to_fill](Range chunk, SinkOf<uint64_t> sink) {
      const Wave wave = wave_for(curves_, std::max<uint64_t>(at_once / width(chunk), 1));
      sink.emit(part_of(chunk,
                        curves->search(std::span(numbers_).subspan(chunk.first, width(chunk)), wave, seed_)));
    };
  };
  return std::make_unique<DeviceWorker>(device, settings, always({size, size}), set_up_queue);
}

PartOf<uint64_t> CurveRound::part_of(Range indices, std::span<const Integer> divisors) const {
  Words words(divisors.size() * words_each());
  for (size_t index = 0; index < divisors.size(); ++index)
    std::ranges::copy(divisors[index].all_words(), &words[index * words_each()]);
  return {indices, 0, std::move(words)};
}

std::vector<Integer> CurveRound::divisors_in(const PartOf<uint64_t>& part) const {
  const std::span<const uint64_t> words = part.payload.items;
  require_result(words.size() == width(part.range) * words_each(), part.range, "has the wrong length");
  std::vector<Integer> divisors;
  for (uint64_t index = 0; index < width(part.range); ++index) {
    divisors.push_back(Integer::from_words(words.subspan(index * words_each(), words_each())));
    require_result(is_divisor_below(divisors.back(), numbers_[part.range.first + index]), part.range,
                   "gives a false divisor");
  }
  return divisors;
}

}  // namespace gpuprimes
