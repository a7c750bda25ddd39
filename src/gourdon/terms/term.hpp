// A + C, B and D all have one form: a sum over leaves of weight * (what the numbers up to the leaf's n that
// survive a sieve are worth). Their parts are subtotals, which subtotal.hpp explains.
#pragma once

#include "gourdon/tables/shared_tables.hpp"
#include "gourdon/terms/subtotal.hpp"
#include "runtime/progress.hpp"
#include "runtime/task.hpp"
#include "sieve/host/tuned_sieve.hpp"

namespace gpuprimes::gourdon {

enum class TermKind { a_and_c, b, d };
constexpr bool is_known(TermKind kind) { return TermKind::a_and_c <= kind && kind <= TermKind::d; }

/// What another process needs to make the same term.
struct TermName {
  TermKind kind = TermKind::b;
  u128 x = 0;
  uint64_t y = 0;
  uint64_t z = 0;
  Weight weight{};

  [[nodiscard]] Parameters parameters() const { return {x, y, z, weight}; }
  void fields(auto& words) {
    words(kind, x, y, z, weight);
    words.require(x >= kSmallestX && x <= largest_x(weight));
  }
};

inline void emit(SinkOf<uint64_t> sink, Range range, Words subtotal) {
  sink.emit({range, 0, std::move(subtotal)});
}

/// What a host thread keeps from one window to the next.
struct Workbench {
  TunedSieve sieve;
  PrimeBitmap bitmap;
  std::vector<uint64_t> numbers;

  /// Each call replaces the bitmap.
  const PrimeBitmap& primes_of(Range window) {
    sieve.fill(bitmap, window, [] {});
    return bitmap;
  }
};

/// Its positions are the values of n.
class Term : public Task {
 public:
  Term(TermKind kind, std::shared_ptr<SharedTables> tables)
      : kind_(kind), tables_(std::move(tables)), classes_(parameters().weight) {}

  [[nodiscard]] TermName name() const {
    return {kind_, parameters().x, parameters().y, parameters().z, parameters().weight};
  }
  [[nodiscard]] const Parameters& parameters() const { return tables_->parameters(); }
  [[nodiscard]] SharedTables& tables() const { return *tables_; }
  [[nodiscard]] bool is_plain() const { return parameters().weight.is_plain(); }
  [[nodiscard]] const Classes& classes() const { return classes_; }
  [[nodiscard]] virtual size_t sieves() const { return 1; }
  /// How many numbers the host takes at a time from this position: fewer where leaves are dense.
  [[nodiscard]] virtual uint64_t host_window(uint64_t position) const = 0;
  /// The words of a Subtotal, or with a weight those of a WeightedSubtotal.
  [[nodiscard]] virtual Words compute_on_host(Range window, Workbench& bench,
                                              const StopCheck& check_stop) const = 0;

  [[nodiscard]] std::unique_ptr<Worker> host_worker(const WorkerSettings& settings) const final;
  /// Every term waits for the host between its launches, B most of all, and further queues fill that time.
  [[nodiscard]] uint64_t lanes_per_gpu(Algorithm algorithm) const final;
  [[nodiscard]] uint64_t shared_bytes() const final { return parameters().table_room().bytes; }
  [[nodiscard]] uint64_t least_host_lane_bytes() const final;
  /// One thread at a time may ask.
  [[nodiscard]] double share_before(uint64_t position, Algorithm algorithm) const final;

 private:
  /// The work for a range, in any unit. The range ends at most a quarter above its start.
  [[nodiscard]] virtual double work_in(Range range) const { return static_cast<double>(width(range)); }

  mutable std::optional<WorkCurve> work_;
  TermKind kind_;
  std::shared_ptr<SharedTables> tables_;
  Classes classes_;
};

/// Work per number changes steeply along a term, so the rate of one chunk says little about a far larger one.
inline ChunkSizes chunks_of_about(uint64_t window) { return {window, 4 * window}; }

}  // namespace gpuprimes::gourdon
