#pragma once

#include <memory>
#include <span>

#include "os/machine.hpp"

namespace gpuprimes::gourdon {

/// Its values start unset. A vector would be zeroed by one thread, which nothing could stop. Copies share
/// them.
template <typename T>
class LargeArray {
 public:
  LargeArray() = default;
  explicit LargeArray(std::size_t size) : values_(new T[size]), size_(size) {
    os::prefer_huge_pages(values_.get(), size * sizeof(T));
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::span<T> all() { return {values_.get(), size_}; }
  [[nodiscard]] std::span<const T> all() const { return {values_.get(), size_}; }
  const T& operator[](std::size_t index) const { return values_.get()[index]; }

 private:
  std::shared_ptr<T[]> values_;
  std::size_t size_ = 0;
};

}  // namespace gpuprimes::gourdon
