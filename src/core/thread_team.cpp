#include "core/thread_team.hpp"

#include <bit>
#include <chrono>
#include <map>
#include <thread>

#include "core/errors.hpp"
#include "core/integers.hpp"

namespace gpuprimes {
namespace {

// Waking many threads takes as long as a round, so they stay awake for about as long between rounds.
constexpr std::chrono::microseconds kTimeAwake{300};
constexpr std::uint64_t kMostMembers = 32;

std::uint64_t members_for(std::uint64_t threads) {
  return std::clamp<std::uint64_t>(threads_beside_lanes(threads), 1, kMostMembers);
}

}  // namespace

ThreadTeam::ThreadTeam(std::uint64_t threads) : members_(members_for(threads)) {}

std::shared_ptr<ThreadTeam> ThreadTeam::shared(std::uint64_t threads) {
  static std::mutex mutex;
  static std::map<std::thread::id, std::weak_ptr<ThreadTeam>> teams;
  const std::lock_guard lock(mutex);
  std::erase_if(teams, [](const auto& entry) { return entry.second.expired(); });
  std::weak_ptr<ThreadTeam>& latest = teams[std::this_thread::get_id()];
  std::shared_ptr<ThreadTeam> team = latest.lock();
  if (!team || team->members_ != members_for(threads)) latest = team = std::make_shared<ThreadTeam>(threads);
  return team;
}

ThreadTeam::~ThreadTeam() {
  dismissed_ = true;
  announce(jobs_offered_);
}

void ThreadTeam::run(std::uint64_t jobs, const std::function<void(std::uint64_t)>& work) {
  ASSERT(jobs != 0 && jobs <= 2 * members_);
  while (helpers_.size() + 1 < std::min(jobs, members_))
    helpers_.push_back(start_beside(members_, [this, member = helpers_.size() + 1] { help(member); }));
  work_ = &work;
  jobs_each_ = divide_up(jobs, members_);
  unfinished_ = jobs;
  untaken_ = kMax64 >> (64 - jobs);
  announce(jobs_offered_);
  take_jobs(0);
  wait_until(jobs_finished_, [&] { return unfinished_ == 0; });
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void ThreadTeam::help(std::uint64_t member) {
  while (!dismissed_) {
    take_jobs(member);
    wait_until(jobs_offered_, [&] { return untaken_ != 0 || dismissed_; });
  }
}

// A member first takes the same share of each round, since that is in its cache.
void ThreadTeam::take_jobs(std::uint64_t member) {
  for (std::uint64_t untaken = untaken_; untaken != 0; untaken = untaken_) {
    const std::uint64_t each = jobs_each_;
    const std::uint64_t own = untaken & ((std::uint64_t{1} << each) - 1) << member * each;
    const std::uint64_t job = std::bit_floor(own != 0 ? own : untaken);
    if ((untaken_.fetch_and(~job) & job) == 0) continue;
    try {
      (*work_)(static_cast<std::uint64_t>(std::countr_zero(job)));
    } catch (...) {
      const std::lock_guard lock(mutex_);
      failure_ = std::current_exception();
    }
    if (--unfinished_ == 0) announce(jobs_finished_);
  }
}

void ThreadTeam::wait_until(std::condition_variable& change, const std::function<bool()>& is_ready) {
  const std::chrono::steady_clock::time_point bedtime = std::chrono::steady_clock::now() + kTimeAwake;
  while (std::chrono::steady_clock::now() < bedtime) {
    if (is_ready()) return;
    std::this_thread::yield();
  }
  std::unique_lock lock(mutex_);
  change.wait(lock, is_ready);
}

// Taking the lock waits for any thread that has seen no change and is not yet asleep.
void ThreadTeam::announce(std::condition_variable& change) {
  std::unique_lock(mutex_).unlock();
  change.notify_all();
}

}  // namespace gpuprimes
