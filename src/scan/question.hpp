#pragma once

#include "math/selection.hpp"
#include "runtime/task.hpp"

namespace gpuprimes {

/// What the workers send for each part. The file named gives the payload's layout.
enum class Product : uint64_t {
  tally,          // tally.hpp
  numbers,        // listing.hpp
  text,           // listing.hpp
  gap_histogram,  // gaps.hpp
  gap_list,       // gaps.hpp
};

/// A question about the matches in a range. Its positions are the starts of matches.
struct Question {
  Product product = Product::tally;
  Range range{};
  Selection selection{};
  uint64_t expected_last = kMax64;  ///< Where a listing with a limit will probably end.
  bool with_sums = false;           ///< For a tally.
  uint64_t step = 0;                ///< For a tally: running totals at its multiples.
  uint64_t classes = 1;             ///< For a tally: the modulus of its table.
  uint64_t smallest_gap = 0;        ///< For a gap list.

  /// The part of the range that will probably be needed.
  [[nodiscard]] Range expected_range() const {
    return {range.first, std::clamp(expected_last, range.first, range.last)};
  }
};

class QuestionTask final : public Task {
 public:
  /// Some match must be able to start in the question's range.
  explicit QuestionTask(Question question);
  static std::unique_ptr<Task> decode(std::span<const uint64_t> words);

  [[nodiscard]] Range positions() const override { return starts_; }
  [[nodiscard]] std::unique_ptr<Worker> host_worker(const WorkerSettings& settings) const override;
  [[nodiscard]] std::unique_ptr<Worker> device_worker(opencl::Device& device,
                                                      const WorkerSettings& settings) const override;
  [[nodiscard]] uint64_t lanes_per_gpu() const override;
  [[nodiscard]] uint64_t chunk_for_bytes(uint64_t position, uint64_t bytes) const override;
  [[nodiscard]] std::vector<uint64_t> encode() const override;

 private:
  Question question_;
  Range starts_;
};

/// The widest chunk whose results take about this many bytes.
uint64_t chunk_for_bytes(const Question& question, uint64_t position, uint64_t bytes);

}  // namespace gpuprimes
