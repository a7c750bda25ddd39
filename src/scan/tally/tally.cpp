#include "scan/tally/tally.hpp"

#include <numeric>

namespace gpuprimes {
namespace {

// From here on each cell is a part of its own, and the kernels never ask which cell a prime is in.
constexpr uint64_t kWideStep = uint64_t{1} << 28U;
// With a narrower step, the kernel needs a part's offsets to fit 32 bits.
constexpr uint64_t kWidestSteppedPart = uint64_t{1} << 31U;
constexpr uint64_t kMostPayloadWords = uint64_t{1} << 17U;

uint64_t cell_words(const Question& question) { return question.classes + 2; }

uint64_t last_start_in_cell(const Question& question, uint64_t cell) {
  if (question.step == 0) return kMax64;
  return saturating_multiply(saturating_add(cell, 1), question.step) - question.selection.reach();
}

Range next_part(const Question& question, Range rest) {
  if (rest.first < kFirstDeviceNumber) rest.last = std::min(rest.last, kFirstDeviceNumber - 1);
  if (question.step == 0) return rest;
  const uint64_t cells = std::max<uint64_t>(widest_tally_part(question) / question.step, 1);
  const uint64_t last_cell = saturating_add(tally_cell(question, rest.first), cells - 1);
  return {rest.first, std::min(rest.last, last_start_in_cell(question, last_cell))};
}

void emit_parts(const Question& question, Range range, const PartSink& sink,
                const std::function<std::vector<uint64_t>(Range, uint64_t)>& tally) {
  walk(range, [&](Range rest) {
    const Range part = next_part(question, rest);
    std::vector<uint64_t> words =
        tally(part, tally_cell(question, part.last) - tally_cell(question, part.first) + 1);
    uint64_t found = 0;
    for (size_t cell = 0; cell < words.size(); cell += cell_words(question)) {
      found = std::accumulate(&words[cell], &words[cell + question.classes], found);
    }
    sink.emit({part, found, Payload::of(std::move(words))});
    return part.last;
  });
}

void tally_cell_on_host(const Question& question, HostScan& scan, Range starts, std::span<uint64_t> words) {
  const uint64_t classes = question.classes;
  if (classes == 1 && !question.with_sums) {
    words[0] = scan.count(starts);
    return;
  }
  Uint128 sum;
  scan.for_each(starts, [&](uint64_t start) {
    ++words[classes == 1 ? 0 : start % classes];
    sum += {start, 0};
  });
  if (!question.with_sums) return;
  words[classes] = sum.low;
  words[classes + 1] = sum.high;
}

}  // namespace

uint64_t tally_cell(const Question& question, uint64_t start) {
  if (question.step == 0) return 0;
  return (std::max<uint64_t>(start + question.selection.reach(), 1) - 1) / question.step;
}

uint64_t widest_tally_part(const Question& question) {
  if (question.step == 0) return kMax64;
  if (question.step >= kWideStep) return question.step;
  return std::clamp(kMostPayloadWords / cell_words(question) * question.step, question.step,
                    kWidestSteppedPart);
}

void tally_on_host(const Question& question, HostScan& scan, Range range, const PartSink& sink) {
  emit_parts(question, range, sink, [&](Range part, uint64_t cells) {
    std::vector<uint64_t> words(cells * cell_words(question));
    std::span<uint64_t> unfilled = words;
    walk(part, [&](Range rest) {
      const uint64_t last =
          std::min(rest.last, last_start_in_cell(question, tally_cell(question, rest.first)));
      tally_cell_on_host(question, scan, {rest.first, last}, unfilled);
      unfilled = unfilled.subspan(cell_words(question));
      return last;
    });
    return words;
  });
}

DeviceTally::DeviceTally(const Question& question, DeviceSieve& sieve)
    : question_(question),
      sieve_(sieve),
      tally_(sieve.queue().device(), sieve.queue().device().program(kKernelFiles[0]), "tally") {}

void DeviceTally::compute(Range range, const PartSink& sink) {
  emit_parts(question_, range, sink, [&](Range part, uint64_t cells) { return tally(part, cells); });
}

std::vector<uint64_t> DeviceTally::tally(Range part, uint64_t cells) {
  opencl::Queue& queue = sieve_.queue();
  const uint64_t words = cells * cell_words(question_);
  queue.zero(totals_, words * sizeof(uint64_t));
  const bool one_total = cells == 1 && question_.classes == 1;
  if (!one_total ||
      !sieve_.try_total(part, question_.with_sums ? Totals::count_and_sum : Totals::count, totals_)) {
    // This wraps below zero for an early cell, and the kernel's subtraction wraps back.
    const uint64_t cell_origin =
        tally_cell(question_, part.first) * question_.step + 1 - question_.selection.reach();
    sieve_.for_each_window(part, [&](const Planes& planes) {
      queue.launch(tally_, queue.grid_for(planes.bytes() / 128), planes.words, sieve_.table().on_device,
                   planes.first_plane, planes.plane_count, planes.rows(), planes.base, planes.wheel,
                   narrow(question_.classes), cell_origin, cells == 1 ? 0 : narrow(question_.step),
                   narrow(cells), question_.with_sums ? 1 : 0, totals_);
    });
  }
  return queue.download<uint64_t>(totals_, words);
}

}  // namespace gpuprimes
