#pragma once

#include <span>
#include <utility>

#include "runtime/part.hpp"

namespace gpuprimes {

/// Collects a range's results in ascending order on the host, and emits them in parts of a bounded size.
template <typename Result>
class PartBuffer {
 public:
  PartBuffer(Range range, std::function<void(const PartOf<Result>&)> emit)
      : rest_(range), emit_(std::move(emit)) {}

  /// `position` is that of the first.
  void add(uint64_t position, std::span<const Result> more) {
    ASSERT(more.size() <= kResultsPerPart);
    if (results_.size() + more.size() > kResultsPerPart) emit_through(position - 1);
    // Growing by small steps would copy as much as it holds.
    if (!results_.empty()) results_.reserve(kResultsPerPart);
    results_.insert(results_.end(), more.begin(), more.end());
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
