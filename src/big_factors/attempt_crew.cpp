#include "big_factors/attempt_crew.hpp"

namespace gpuprimes {
namespace {

struct Dismissed {};

}  // namespace

AttemptCrew::AttemptCrew(uint64_t threads, BigFactoring::Reach reach, uint64_t memory)
    : threads_(threads), reach_(reach), memory_(memory / threads) {}

AttemptCrew::~AttemptCrew() {
  {
    const std::scoped_lock lock(mutex_);
    is_dismissed_ = true;
  }
  has_work_.notify_all();
  members_.clear();
  for (Attempt* attempt : away_) attempt->is_away = false;
}

void AttemptCrew::lend(std::span<Attempt* const> attempts) {
  {
    const std::scoped_lock lock(mutex_);
    lent_.assign(attempts.rbegin(), attempts.rend());
  }
  has_work_.notify_all();
  members_.reserve(threads_);
  while (members_.size() < std::min<uint64_t>(threads_, away_.size() + attempts.size()))
    members_.push_back(start_beside(threads_, [this] { work(); }));
}

void AttemptCrew::recall() {
  const std::scoped_lock lock(mutex_);
  lent_.clear();
  for (Attempt* attempt : away_) attempt->is_away = false;
  away_.assign(in_hand_.begin(), in_hand_.end());
  for (Attempt* attempt : away_) attempt->is_away = true;
}

// A member that throws leaves its number in hand, until the crew ends.
void AttemptCrew::work() {
  const StopCheck check_stop = [this] {
    if (is_dismissed_) throw Dismissed{};
  };
  for (std::unique_lock lock(mutex_);;) {
    has_work_.wait(lock, [this] { return is_dismissed_ || !lent_.empty(); });
    if (is_dismissed_) return;
    Attempt* const attempt = lent_.back();
    in_hand_.insert(attempt);
    lent_.pop_back();
    lock.unlock();
    attempt->advance(reach_, check_stop, memory_);
    lock.lock();
    in_hand_.erase(attempt);
  }
}

}  // namespace gpuprimes
