// A + C, B and D all have one form: a sum over leaves of weight * (how many numbers up to the leaf's n
// survive a sieve). A part of the range of n can only count from its own start, so it also reports each
// sieve's total weight and survivors, and the consumer adds what lay before.
#pragma once

#include "runtime/task.hpp"
#include "summatory/parameters.hpp"

namespace gpuprimes::gourdon {

/// The second word of an encoded term.
enum class TermKind : uint64_t { easy_leaves = 1, large_primes = 2, hard_leaves = 3 };

/// A part's payload is its sum, then a weight and a count of survivors for each sieve, all modulo 2^64.
/// It may leave out the last sieves if they have no leaves from its start on.
inline Part make_part(Range range, std::vector<uint64_t> words) {
  return {range, 0, Payload::of(std::move(words))};
}

class LeafSum final : public Consumer {
 public:
  explicit LeafSum(size_t sieves) : state_(1 + 2 * sieves) {}

  bool accept(const Part& part) override;
  [[nodiscard]] std::vector<uint64_t> save() const override { return state_; }
  void restore(std::span<const uint64_t> state) override;

  [[nodiscard]] uint64_t value() const { return state_[0]; }
  [[nodiscard]] uint64_t weight(size_t sieve) const { return state_[1 + 2 * sieve]; }

 private:
  std::vector<uint64_t> state_;  // laid out as a payload
};

/// Its positions are the values of n.
class Term : public Task {
 public:
  Term(TermKind kind, const Parameters& parameters) : kind_(kind), parameters_(parameters) {}

  [[nodiscard]] const Parameters& parameters() const { return parameters_; }
  [[nodiscard]] virtual size_t sieves() const { return 1; }
  /// How many numbers the host takes at a time from this position: fewer where leaves are dense.
  [[nodiscard]] virtual uint64_t host_window(uint64_t position) const = 0;
  [[nodiscard]] virtual Part compute_on_host(Range window, const StopCheck& check_stop) const = 0;

  [[nodiscard]] std::unique_ptr<Worker> host_worker(const WorkerSettings& settings) const final;
  [[nodiscard]] std::vector<uint64_t> encode() const final;

 private:
  TermKind kind_;
  Parameters parameters_;
};

/// Work per number changes steeply along a term, so the rate of one chunk says little about a far larger one.
inline ChunkSizes chunks_of_about(uint64_t window) { return {window, 4 * window}; }

}  // namespace gpuprimes::gourdon
