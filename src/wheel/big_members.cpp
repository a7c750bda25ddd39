#include "wheel/big_members.hpp"

namespace gpuprimes::wheel {

void keep_big_matches(const Forms& pattern, const StartAt& start_at, size_t at_once, const TakeBigTest& take,
                      std::vector<u128>& offsets, size_t first_step) {
  const size_t members = pattern.size();
  for (size_t step = first_step; step < big_steps(pattern) && !offsets.empty();) {
    const size_t steps = std::clamp<size_t>(at_once / offsets.size(), 1, members - step % members);
    std::vector<Integer> numbers;
    numbers.reserve(steps * offsets.size());
    for (const u128 offset : offsets) {
      const Integer start = start_at(offset);
      for (size_t i = 0; i < steps; ++i) numbers.push_back(member_at(form_of_step(pattern, step + i), start));
    }
    const std::vector<uint8_t> verdicts = take(test_of_step(pattern, step), numbers);
    size_t kept = 0;
    for (size_t i = 0; i < offsets.size(); ++i) {
      if (std::ranges::count(std::span(verdicts).subspan(i * steps, steps), 0) == 0)
        offsets[kept++] = offsets[i];
    }
    offsets.resize(kept);
    step += steps;
  }
}

void keep_big_matches_on_host(const Forms& pattern, const StartAt& start_at, size_t bits,
                              const StopCheck& check_stop, std::vector<u128>& offsets) {
  const auto take = [&](BigTest test, std::span<const Integer> numbers) {
    return take_big_test(test, numbers, check_stop);
  };
  keep_big_matches(pattern, start_at, big_tests_at_once(bits), take, offsets);
}

}  // namespace gpuprimes::wheel
