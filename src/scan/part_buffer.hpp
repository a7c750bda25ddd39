#pragma once

#include <utility>

#include "runtime/part.hpp"

namespace gpuprimes {

/// Collects a range's results in ascending order on the host, and emits them in parts of a bounded size.
template <typename Result>
class PartBuffer {
 public:
  PartBuffer(Range range, std::function<void(const PartOf<Result>&)> emit)
      : rest_(range), emit_(std::move(emit)) {}

  void add(uint64_t position, Result result) {
    if (results_.size() == kResultsPerPart) {
      emit_through(position - 1);
      results_.reserve(kResultsPerPart);
    }
    results_.push_back(result);
  }

  void finish() { emit_through(rest_.last); }

 private:
  static constexpr size_t kResultsPerPart = 65'536;

  void emit_through(uint64_t last) {
    emit_({{rest_.first, last}, results_.size(), std::exchange(results_, {})});
    rest_.first = last + 1;
  }

  Range rest_;
  std::function<void(const PartOf<Result>&)> emit_;
  std::vector<Result> results_;
};

}  // namespace gpuprimes
