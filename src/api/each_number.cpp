// The questions that are asked of each of many numbers.
#include "questions/each_number.hpp"

#include "gpuprimes/engine.hpp"

#include "questions/job.hpp"
#include "questions/neighbours.hpp"
#include "questions/tables.hpp"

namespace gpuprimes {
namespace {

Matches matches_from(const Session& session, const Integer& first, const Filter& filter) {
  return Matches::of(IntegerRange::from(first), filter, session.options().prove);
}

/// `find` gives `members` numbers for each answer.
template <typename Number>
std::vector<Number> answer_each(Session& session, size_t members,
                                const std::function<std::vector<Number>(Run&)>& find) {
  std::vector<Number> answers;
  Run run(session);
  run.answer([&] {
    answers = find(run);
    const Integer largest = answers.empty() ? 0 : std::ranges::max(answers);
    require_within_limits(session.options().prove, largest);
    run.rely_on_primes_to(largest);
    return (answers.size() - static_cast<size_t>(std::count(answers.begin(), answers.end(), Number{0}))) /
           members;
  });
  return answers;
}

std::vector<uint64_t> answer_neighbours(Session& session, std::span<const uint64_t> numbers,
                                        Direction direction) {
  refuse_gourdon(session);
  return answer_each<uint64_t>(session, 1, [&](Run& run) { return nearest_primes(run, numbers, direction); });
}

std::vector<Integer> answer_neighbours(Session& session, std::span<const Integer> numbers,
                                       const Filter& filter, Direction direction) {
  refuse_gourdon(session);
  const Matches matches = matches_from(session, 0, filter);
  return answer_each<Integer>(session, matches.members(), [&](Run& run) {
    return matches.is_every_prime() ? nearest_primes(run, numbers, direction)
                                    : match_beside_each(run, matches, numbers, direction);
  });
}

}  // namespace

std::vector<uint64_t> Engine::next_each(std::span<const uint64_t> above) {
  return answer_neighbours(*session_, above, Direction::up);
}
std::vector<uint64_t> Engine::prev_each(std::span<const uint64_t> below) {
  return answer_neighbours(*session_, below, Direction::down);
}
std::vector<Integer> Engine::next_each(std::span<const Integer> above, const Filter& filter) {
  return answer_neighbours(*session_, above, filter, Direction::up);
}
std::vector<Integer> Engine::prev_each(std::span<const Integer> below, const Filter& filter) {
  return answer_neighbours(*session_, below, filter, Direction::down);
}

std::vector<Integer> Engine::nth_each(std::span<const Integer> indices, const Integer& after,
                                      const Filter& filter) {
  const Matches matches =
      matches_from(*session_, std::min(checked_size(after) + 1, largest_number()), filter);
  check_table(*session_, matches, {});
  return answer_each<Integer>(*session_, matches.members(),
                              [&](Run& run) { return nth_match_each(run, matches, indices); });
}

std::vector<Integer> Engine::count_each(const Integer& first, std::span<const Integer> ends,
                                        const Filter& filter) {
  const Matches matches = matches_from(*session_, first, filter);
  check_table(*session_, matches, {});
  std::vector<Integer> counts;
  Run run(*session_);
  run.answer([&] {
    counts = count_to_each(run, matches, ends);
    const u128 found = counts.empty() ? 0 : to_u128(std::ranges::max(counts));
    // Which counts Gourdon's algorithm made exact is not kept, so this errs towards "probable".
    if (found != 0 && ends.size() > 1)
      run.rely_on_primes_to(matches.largest_member_through(std::ranges::max(ends)));
    return found;
  });
  return counts;
}

}  // namespace gpuprimes
