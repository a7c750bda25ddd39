// The Engine's questions, with answers that are whole and in memory. Nothing here knows of Python.
#pragma once

#include <exception>
#include <filesystem>
#include <tuple>

#include "gpuprimes/gpuprimes.hpp"

#include "core/payload.hpp"
#include "python/given_numbers.hpp"

namespace gpuprimes::python {

struct Search {
  IntegerRange range;
  Filter filter;

  /// No match has a larger one.
  [[nodiscard]] Integer largest_member() const;
  [[nodiscard]] bool has_wide_members() const { return !largest_member().fits_word(); }
};

/// Takes one question at a time. A Payload has the words of a Collected.
class Questions {
 public:
  /// `checkpoint` may be empty.
  Questions(Options options, std::filesystem::path checkpoint);
  Questions(const Questions&) = delete;
  Questions& operator=(const Questions&) = delete;

  /// What it throws ends the question, once the checkpoint is saved.
  std::function<void(double done, double total)> on_progress;

  Integer total(const Search& search, bool sums);

  Payload table(const Search& search, const Table& table);
  /// These two start by reserving `room` numbers. If the library fails, `on_failure` gets the matches so far.
  Payload list(const Search& search, uint64_t limit, uint64_t room,
               const std::function<void(Payload)>& on_failure);
  Payload list_downwards(const Search& search, uint64_t limit, uint64_t room);
  /// Three numbers a gap: its size and its primes. Without `at_least`, the records.
  Payload gaps(const Search& search, std::optional<uint64_t> at_least, double merit, uint64_t limit,
               uint64_t room);
  std::vector<GapCountOf<Integer>> gap_histogram(const Search& search);
  std::optional<Integer> nth(const Integer& n, const Integer& after);
  std::optional<Integer> neighbour(const Integer& number, bool above);
  /// The members of the nth match, or without an n of the last. Empty if there is none.
  std::vector<Integer> one_match(const Search& search, const std::optional<Integer>& n);
  /// As `list`, for so many random matches.
  Payload random(const Search& search, uint64_t count, std::optional<uint64_t> seed);
  /// These two have an answer for each number, as the Engine's do. They also say whether their words are
  /// wide.
  std::tuple<Payload, bool> neighbours(const GivenNumbers& numbers, const Search& search, bool above);
  std::tuple<Payload, bool> counts(const Search& search, const GivenNumbers& ends);
  void without_checkpoint(const std::function<void(Engine&)>& question);

  /// A byte a number.
  Payload is_prime(const GivenNumbers& numbers);
  /// The factors and their starts, as in Factorizations.
  std::tuple<Payload, Payload> factor(const GivenNumbers& numbers);

  /// The primes and the cofactors. If there is a cofactor, the checkpoint is kept.
  std::tuple<std::vector<Integer>, std::vector<Integer>> try_to_factor(const Integer& number,
                                                                       double most_seconds);

  [[nodiscard]] const RunInfo& last_run() const { return engine_->last_run(); }
  /// For a forked process, in which closing the parent's devices could hang.
  void abandon() { std::ignore = engine_.release(); }

 private:
  bool report(const Progress& progress);
  template <typename Question>
  auto ask(const Question& question);
  /// The checkpoint is removed afterwards, unless the question has cleared `is_finished_`.
  template <typename Question>
  void ask_resumably(const Question& question, Checkpoint::Output output = {});

  uint64_t threads_;
  std::filesystem::path checkpoint_file_;
  bool is_finished_ = true;
  double last_total_ = 1;
  std::exception_ptr interruption_;
  std::unique_ptr<Engine> engine_;
};

}  // namespace gpuprimes::python
