#include "scan/question.hpp"

#include "math/estimates.hpp"
#include "scan/listing/decimal.hpp"
#include "scan/question_workers.hpp"

namespace gpuprimes {

uint64_t chunk_for_bytes(const Question& question, uint64_t position, uint64_t bytes) {
  const auto span_of = [&](double spacing, uint64_t bytes_each) {
    const uint64_t results = bytes / bytes_each + 1;
    return saturating_cast(spacing * static_cast<double>(results));
  };
  switch (question.product) {
    case Product::tally:
      return question.step == 0 ? kMax64
                                : span_of(static_cast<double>(question.step), 8 * (question.classes + 2));
    case Product::numbers:
      return span_of(question.selection.spacing(position), sizeof(uint64_t));
    case Product::text:
      return span_of(question.selection.spacing(position), decimal_digits(position) + 1);
    case Product::gap_list: {
      // Gap sizes fall off about exponentially.
      const double spacing = prime_spacing(position);
      return span_of(spacing * std::exp(static_cast<double>(question.smallest_gap) / spacing), sizeof(Gap));
    }
    case Product::gap_histogram:
      break;
  }
  return kMax64;
}

QuestionTask::QuestionTask(Question question)
    : question_(std::move(question)), starts_(question_.selection.starts_within(question_.range).value()) {}

std::unique_ptr<Worker> QuestionTask::host_worker(const WorkerSettings& settings) const {
  return make_host_worker(question_, settings);
}

std::unique_ptr<Worker> QuestionTask::device_worker(opencl::Device& device,
                                                    const WorkerSettings& settings) const {
  return make_device_worker(question_, device, settings);
}

uint64_t QuestionTask::lanes_per_gpu() const {
  const bool bulky =
      chunk_for_bytes(starts_.first, 16 * kMiB) < std::min(width(question_.expected_range()), kMax32);
  // A histogram's two kernels wait for different things, so they too gain from overlapping.
  return bulky || question_.product == Product::gap_histogram ? 2 : 1;
}

uint64_t QuestionTask::chunk_for_bytes(uint64_t position, uint64_t bytes) const {
  return gpuprimes::chunk_for_bytes(question_, position, bytes);
}

std::vector<uint64_t> QuestionTask::encode() const {
  const Question& q = question_;
  std::vector<uint64_t> words = {static_cast<uint64_t>(TaskKind::question),
                                 static_cast<uint64_t>(q.product),
                                 q.range.first,
                                 q.range.last,
                                 q.expected_last,
                                 q.with_sums ? 1U : 0U,
                                 q.step,
                                 q.classes,
                                 q.smallest_gap,
                                 q.selection.modulus,
                                 q.selection.residue,
                                 q.selection.members()};
  for (const Shape& shape : q.selection.shapes) words.insert(words.end(), shape.begin(), shape.end());
  return words;
}

std::unique_ptr<Task> QuestionTask::decode(std::span<const uint64_t> words) {
  Selection selection{{}, words[9], words[10]};
  const size_t members = words[11];
  for (std::span<const uint64_t> rest = words.subspan(12); !rest.empty(); rest = rest.subspan(members)) {
    Shape& shape = selection.shapes.emplace_back();
    for (const uint64_t offset : rest.first(members)) shape.push_back(narrow(offset));
  }
  return std::make_unique<QuestionTask>(Question{static_cast<Product>(words[1]),
                                                 {words[2], words[3]},
                                                 selection,
                                                 words[4],
                                                 words[5] != 0,
                                                 words[6],
                                                 words[7],
                                                 words[8]});
}

}  // namespace gpuprimes
