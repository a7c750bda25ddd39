#include "python/questions.hpp"

#include <functional>
#include <utility>

#include "core/integers.hpp"
#include "math/patterns/constellation.hpp"
#include "os/machine.hpp"
#include "python/collected.hpp"

namespace gpuprimes::python {
namespace {

constexpr double kSecondsBetweenSaves = 3;

template <typename Item>
Payload bytes_of(std::vector<Item> items) {
  return PayloadOf<Item>(std::move(items)).template as<std::byte>();
}

Payload bytes_of(const std::vector<Integer>& numbers) {
  Collected words(true, numbers.size(), 1);
  words.receiver()(std::span(numbers));
  return bytes_of(words.take_words());
}

// Between the pieces, reporting progress lets Ctrl-C be noticed.
template <typename Number>
std::vector<Number> copy_of(uint64_t size, const Fetcher<Number>& fetch,
                            const std::function<void(double, double)>& on_progress) {
  constexpr uint64_t kPiece = 8 * kMiB;
  std::vector<Number> numbers;
  numbers.reserve(size);
  for (uint64_t first = 0; first < size; first += kPiece) {
    if (first != 0) on_progress(0, static_cast<double>(size));
    numbers.resize(std::min(first + kPiece, size));
    fetch(first, std::span(numbers).subspan(first));
  }
  return numbers;
}

std::vector<Integer> integers_in(const GivenNumbers& numbers,
                                 const std::function<void(double, double)>& on_progress) {
  if (numbers.is_wide()) return copy_of(numbers.size, numbers.fetch_integers, on_progress);
  const std::vector<uint64_t> words = copy_of(numbers.size, numbers.fetch_words, on_progress);
  return {words.begin(), words.end()};
}

std::tuple<Payload, bool> narrowest_bytes_of(const std::vector<Integer>& numbers) {
  const bool is_wide = !std::ranges::all_of(numbers, &Integer::fits_word);
  Collected words(is_wide, numbers.size(), 1);
  words.receiver()(std::span(numbers));
  return {bytes_of(words.take_words()), is_wide};
}

}  // namespace

Integer Search::largest_member() const {
  return Constellation::of(filter).bound_on_members(range.first, range.last);
}

Questions::Questions(Options options, std::filesystem::path checkpoint)
    : threads_(options.threads != 0 ? options.threads : os::usable_cores()),
      checkpoint_file_(std::move(checkpoint)) {
  // A file that cannot serve is refused at once.
  if (!checkpoint_file_.empty()) const Checkpoint trial(checkpoint_file_);
  options.on_progress = [this](const Progress& progress) { return report(progress); };
  engine_ = std::make_unique<Engine>(std::move(options));
}

// An exception that passed through the Engine would leave the checkpoint unsaved.
bool Questions::report(const Progress& progress) {
  last_total_ = progress.total;
  try {
    on_progress(progress.done, progress.total);
    return true;
  } catch (const std::exception&) {
    interruption_ = std::current_exception();
    return false;
  }
}

template <typename Question>
auto Questions::ask(const Question& question) {
  try {
    return question();
  } catch (...) {
    engine_->set_checkpoint(nullptr);
    if (interruption_) std::rethrow_exception(std::exchange(interruption_, nullptr));
    throw;
  }
}

template <typename Question>
void Questions::ask_resumably(const Question& question, Checkpoint::Output output) {
  ask([&] {
    if (checkpoint_file_.empty()) return question();
    // It lives only during a question, so that the file is free in between.
    Checkpoint checkpoint(checkpoint_file_, kSecondsBetweenSaves, std::move(output));
    engine_->set_checkpoint(&checkpoint);
    is_finished_ = true;
    last_total_ = 1;
    question();
    engine_->set_checkpoint(nullptr);
    // If the last report throws, the answer is lost, so the checkpoint must still be there.
    on_progress(last_total_, last_total_);
    if (is_finished_) checkpoint.remove();
  });
}

Integer Questions::total(const Search& search, bool sums) {
  Integer total;
  ask_resumably([&] {
    total = sums ? engine_->sum(search.range, search.filter) : engine_->count(search.range, search.filter);
  });
  return total;
}

Payload Questions::table(const Search& search, const Table& table) {
  Collected rows;
  ask_resumably([&] { engine_->tabulate(search.range, search.filter, table, rows.receiver()); },
                rows.kept_in_checkpoint());
  return bytes_of(rows.take_words());
}

Payload Questions::list(const Search& search, uint64_t limit, uint64_t room,
                        const std::function<void(Payload)>& on_failure) {
  const bool is_wide = search.has_wide_members();
  Collected members(is_wide, room, threads_);
  const auto list = [&] {
    const auto& [first, last] = search.range;
    // Blocks of words go into the array as they are, which is far faster.
    if (!is_wide && first.fits_word() && last.fits_word())
      return engine_->list({first.to_word(), last.to_word()}, members.receiver(), search.filter, limit);
    engine_->list(search.range, members.receiver(), search.filter, limit);
  };
  try {
    ask_resumably(list, members.kept_in_checkpoint());
  } catch (const Error&) {
    if (on_failure) on_failure(bytes_of(members.take_words()));
    throw;
  }
  return bytes_of(members.take_words());
}

Payload Questions::list_downwards(const Search& search, uint64_t limit, uint64_t room) {
  Collected members(search.has_wide_members(), room, threads_);
  ask_resumably([&] { engine_->list_downwards(search.range, members.receiver(), search.filter, limit); },
                members.kept_in_checkpoint());
  return bytes_of(members.take_words());
}

Payload Questions::gaps(const Search& search, std::optional<uint64_t> at_least, double merit, uint64_t limit,
                        uint64_t room) {
  Collected gaps(!search.range.last.fits_word(), room, threads_);
  if (at_least) {
    ask_resumably(
        [&] {
          engine_->gaps(search.range, {*at_least, merit}, gaps.receiver(), limit);
        },
        gaps.kept_in_checkpoint());
  } else {
    ask_resumably([&] { engine_->record_gaps(search.range, gaps.receiver(), limit); });
  }
  return bytes_of(gaps.take_words());
}

std::vector<GapCountOf<Integer>> Questions::gap_histogram(const Search& search) {
  std::vector<GapCountOf<Integer>> rows;
  ask_resumably([&] { rows = engine_->gap_histogram(search.range); });
  return rows;
}

std::optional<Integer> Questions::nth(const Integer& n, const Integer& after) {
  std::optional<Integer> prime;
  ask_resumably([&] { prime = engine_->nth(n, after); });
  return prime;
}

std::optional<Integer> Questions::neighbour(const Integer& number, bool above) {
  return ask([&] { return above ? engine_->next(number) : engine_->prev(number); });
}

std::vector<Integer> Questions::one_match(const Search& search, const std::optional<Integer>& n) {
  std::vector<Integer> members;
  ask_resumably([&] {
    members = n ? engine_->nth_match(*n, search.range, search.filter)
                : engine_->last_match(search.range, search.filter);
  });
  return members;
}

Payload Questions::random(const Search& search, uint64_t count, std::optional<uint64_t> seed) {
  Collected members(search.has_wide_members(), 0, threads_);
  ask_resumably([&] { engine_->random(search.range, members.receiver(), search.filter, count, seed); },
                members.kept_in_checkpoint());
  return bytes_of(members.take_words());
}

std::tuple<Payload, bool> Questions::neighbours(const GivenNumbers& numbers, const Search& search,
                                                bool above) {
  if (!numbers.is_wide() && search.filter.members() == 1 && search.filter.forms.empty() &&
      search.filter.residue_class->modulus == 1) {
    const std::vector<uint64_t> words = copy_of(numbers.size, numbers.fetch_words, on_progress);
    std::vector<uint64_t> primes =
        ask([&] { return above ? engine_->next_each(words) : engine_->prev_each(words); });
    if (!above || std::ranges::count(primes, 0) == 0) return {bytes_of(std::move(primes)), false};
  }
  const std::vector<Integer> integers = integers_in(numbers, on_progress);
  return narrowest_bytes_of(ask([&] {
    return above ? engine_->next_each(integers, search.filter) : engine_->prev_each(integers, search.filter);
  }));
}

std::tuple<Payload, bool> Questions::counts(const Search& search, const GivenNumbers& ends) {
  const std::vector<Integer> integers = integers_in(ends, on_progress);
  return narrowest_bytes_of(
      ask([&] { return engine_->count_each(search.range.first, integers, search.filter); }));
}

void Questions::without_checkpoint(const std::function<void(Engine&)>& question) {
  ask([&] { question(*engine_); });
}

Payload Questions::is_prime(const GivenNumbers& numbers) {
  std::vector<uint8_t> verdicts;
  ask([&] {
    if (numbers.is_wide()) return engine_->is_prime(numbers.size, numbers.fetch_integers, verdicts);
    engine_->is_prime(numbers.size, numbers.fetch_words, verdicts);
  });
  return bytes_of(std::move(verdicts));
}

std::tuple<Payload, Payload> Questions::factor(const GivenNumbers& numbers) {
  const auto factor_all = [this](const auto& given) {
    auto found = ask([&] { return engine_->factor(given); });
    return std::tuple(bytes_of(std::move(found.factors)), bytes_of(std::move(found.starts)));
  };
  return numbers.is_wide() ? factor_all(copy_of(numbers.size, numbers.fetch_integers, on_progress))
                           : factor_all(copy_of(numbers.size, numbers.fetch_words, on_progress));
}

std::tuple<std::vector<Integer>, std::vector<Integer>> Questions::try_to_factor(const Integer& number,
                                                                                double most_seconds) {
  std::vector<Integer> primes;
  std::vector<Integer> cofactors;
  const auto receive = [&](std::span<const Factoring> block) {
    primes = block.front().primes;
    for (const Cofactor& cofactor : block.front().cofactors) cofactors.push_back(cofactor.value);
    is_finished_ = cofactors.empty();
  };
  ask_resumably([&] { engine_->try_to_factor({&number, 1}, receive, most_seconds); });
  return {std::move(primes), std::move(cofactors)};
}

}  // namespace gpuprimes::python
