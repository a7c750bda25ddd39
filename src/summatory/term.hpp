// A + C, B and D all have one form: a sum over leaves of weight * (how many numbers up to the leaf's n
// survive a sieve). A stretch of the range of n can only count from its own start, so it also reports each
// sieve's total weight and survivors, and the consumer adds what lay before.
#pragma once

#include "runtime/consumer.hpp"
#include "runtime/task.hpp"
#include "sieve/host/tuned_sieve.hpp"
#include "summatory/parameters.hpp"
#include "summatory/pi_table.hpp"

namespace gpuprimes::gourdon {

enum class TermKind { a_and_c, b, d };
constexpr bool is_known(TermKind kind) { return TermKind::a_and_c <= kind && kind <= TermKind::d; }

/// What another process needs to make the same term.
struct TermName {
  TermKind kind = TermKind::b;
  uint64_t x = 0;
  uint64_t y = 0;
  uint64_t z = 0;

  void fields(auto& words) {
    words(kind, x, y, z);
    words.require(x >= kSmallestX);
  }
};

/// What some consecutive n add to a term, all modulo 2^64. Its words are a part's items, and the saved state.
struct Stretch {
  struct Sieve {
    uint64_t weight = 0;
    uint64_t survivors = 0;
    void fields(auto& words) { words(weight, survivors); }
  };
  uint64_t sum = 0;
  std::vector<Sieve> sieves{};  ///< The last ones may be left out if they have no leaves from its start on.

  void fields(auto& words) {
    words(sum);
    words.rest(sieves);
  }
};

inline void emit(SinkOf<uint64_t> sink, Range range, Stretch stretch) {
  sink.emit({range, 0, to_words(std::move(stretch))});
}

class LeafSum final : public ConsumerOf<uint64_t, Stretch> {
 public:
  explicit LeafSum(size_t sieves) { state_.sieves.resize(sieves); }
  [[nodiscard]] const Stretch& total() const { return state_; }

 private:
  bool take(const PartOf<uint64_t>& part) override;
  [[nodiscard]] bool fits(const Stretch& saved) const override {
    return saved.sieves.size() == state_.sieves.size();
  }
};

/// What a host thread keeps from one window to the next.
struct Workbench {
  TunedSieve sieve;
  PrimeBitmap bitmap;

  PiTable pi_table(Range window) {
    sieve.fill(bitmap, window, [] {});
    return PiTable(bitmap);
  }
};

/// Its positions are the values of n.
class Term : public Task {
 public:
  Term(TermKind kind, const Parameters& parameters) : kind_(kind), parameters_(parameters) {}

  [[nodiscard]] TermName name() const { return {kind_, parameters_.x, parameters_.y, parameters_.z}; }
  [[nodiscard]] const Parameters& parameters() const { return parameters_; }
  [[nodiscard]] virtual size_t sieves() const { return 1; }
  /// How many numbers the host takes at a time from this position: fewer where leaves are dense.
  [[nodiscard]] virtual uint64_t host_window(uint64_t position) const = 0;
  [[nodiscard]] virtual Stretch compute_on_host(Range window, Workbench& bench,
                                                const StopCheck& check_stop) const = 0;

  [[nodiscard]] std::unique_ptr<Worker> host_worker(const WorkerSettings& settings) const final;

 private:
  TermKind kind_;
  Parameters parameters_;
};

/// Work per number changes steeply along a term, so the rate of one chunk says little about a far larger one.
inline ChunkSizes chunks_of_about(uint64_t window) { return {window, 4 * window}; }

}  // namespace gpuprimes::gourdon
