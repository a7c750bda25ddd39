#pragma once

#include <utility>

#include "runtime/worker.hpp"

namespace gpuprimes {

/// Collects a range's results in ascending order on the host, and emits them in parts of a bounded size.
template <typename Item>
class PartBuffer {
 public:
  using Pack = std::function<Payload(std::vector<Item>)>;

  PartBuffer(Range range, const PartSink& sink, Pack pack = Payload::of<Item>)
      : rest_(range), sink_(sink), pack_(std::move(pack)) {}

  void add(uint64_t position, Item item) {
    if (items_.size() == kItemsPerPart) {
      emit(position - 1);
      items_.reserve(kItemsPerPart);
    }
    items_.push_back(item);
  }

  void finish() { emit(rest_.last); }

 private:
  static constexpr size_t kItemsPerPart = 65'536;

  void emit(uint64_t last) {
    const uint64_t found = items_.size();
    sink_.emit({{rest_.first, last}, found, pack_(std::exchange(items_, {}))});
    rest_.first = last + 1;
  }

  Range rest_;
  const PartSink& sink_;
  Pack pack_;
  std::vector<Item> items_;
};

}  // namespace gpuprimes
