#pragma once

#include <utility>

#include "runtime/part.hpp"

namespace gpuprimes {

/// Collects a range's results in ascending order on the host, and emits them in parts of a bounded size.
template <typename Result>
class PartBuffer {
 public:
  PartBuffer(Range range, std::function<void(const PartOf<Result>&)> emit)
      : first_(range.first), rest_(range), emit_(std::move(emit)) {}

  void add(uint64_t position, Result result) {
    if (results_.size() == results_.capacity()) [[unlikely]]
      make_room(position);
    results_.push_back(result);
  }

  void finish() { emit_through(rest_.last); }

 private:
  static constexpr size_t kResultsPerPart = 65'536;

  void make_room(uint64_t position) {
    if (results_.size() >= kResultsPerPart) emit_through(position - 1);
    // Growing by small steps would copy as much as it holds.
    results_.reserve(results_.empty() && rest_.first == first_ ? kResultsPerPart / 64 : kResultsPerPart);
  }

  void emit_through(uint64_t last) {
    emit_({{rest_.first, last}, results_.size(), std::exchange(results_, {})});
    rest_.first = last + 1;
  }

  uint64_t first_;
  Range rest_;
  std::function<void(const PartOf<Result>&)> emit_;
  std::vector<Result> results_;
};

}  // namespace gpuprimes
