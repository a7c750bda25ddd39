#pragma once

#include "scan/gaps/gaps.hpp"

namespace gpuprimes {

class GapHistogramConsumer final : public Consumer {
 public:
  explicit GapHistogramConsumer(Range range) : range_(range) {}

  bool accept(const Part& part) override;
  [[nodiscard]] std::vector<uint64_t> save() const override;
  void restore(std::span<const uint64_t> state) override;

  /// By size. Throws if the gaps do not add up to about the range.
  [[nodiscard]] std::vector<GapCount> finish() const;

 private:
  [[nodiscard]] std::vector<GapCount> rows() const;

  Range range_;
  GapHistogram histogram_;
};

/// A record is a first occurrence with no larger gap before it.
std::vector<Gap> records_of(const std::vector<GapCount>& histogram);

class GapListConsumer final : public Consumer {
 public:
  explicit GapListConsumer(std::function<void(std::span<const Gap>)> receive)
      : receive_(std::move(receive)) {}

  bool accept(const Part& part) override;
  [[nodiscard]] std::vector<uint64_t> save() const override { return {found_}; }
  void restore(std::span<const uint64_t> state) override;

  [[nodiscard]] uint64_t found() const { return found_; }

 private:
  std::function<void(std::span<const Gap>)> receive_;
  uint64_t found_ = 0;
};

}  // namespace gpuprimes
