#include "runtime/chunk_board.hpp"

#include "os/machine.hpp"

namespace gpuprimes {
namespace {

constexpr double kChunkSeconds = 0.1;
constexpr uint64_t kLargestGrowth = 16;
// Waiting lanes look for stragglers this often, and the end of a range is cut no finer. Both grow with
// the number of lanes, so that a thousand of them do not crowd the lock.
constexpr double kLookAroundSeconds = 0.004;
constexpr double kSecondsPerLane = 50e-6;

// Empty parts count too, so that their number is bounded.
size_t weight(const Part& part) { return part.payload.items.size() + 256; }

// On one core, the host's lane gains nothing by running ahead, and its parts would leave the cache.
size_t most_waiting_bytes(std::span<const Lane> lanes) {
  const bool takes_turns = lanes.size() == 1 && lanes.front().device == DeviceId{} && os::usable_cores() == 1;
  return takes_turns ? 256 * kKiB : 8 * kMiB;
}

}  // namespace

ChunkBoard::ChunkBoard(Range range, std::span<Lane> lanes)
    : lanes_(lanes),
      states_(lanes.size()),
      open_{{range.first, range}},
      next_position_(range.first),
      furthest_leased_(range.first),
      most_waiting_bytes_(most_waiting_bytes(lanes)),
      look_around_(std::max(kLookAroundSeconds, 4 * kSecondsPerLane * static_cast<double>(lanes.size()))) {
  for (const Lane& lane : lanes) total_rate_ += lane.positions_per_second;
}

uint64_t ChunkBoard::chunk_width(size_t lane, Range open) const {
  const ChunkSizes sizes = lanes_[lane].worker->chunk_sizes(open.first);
  const double rate = lanes_[lane].positions_per_second;
  double seconds = kChunkSeconds;
  // Chunks shrink towards the end, so that the lanes finish together.
  if (lanes_.size() > 1 && rate > 0) {
    const double shortest = kSecondsPerLane * static_cast<double>(lanes_.size());
    seconds = std::max(std::min(seconds, static_cast<double>(width(open)) / total_rate_ / 2), shortest);
  }
  uint64_t wanted = std::min(saturating_cast(rate * seconds), sizes.largest);
  if (states_[lane].chunk_width != 0) {
    wanted = std::min(wanted, saturating_multiply(states_[lane].chunk_width, kLargestGrowth));
  }
  return std::max<uint64_t>(wanted / sizes.smallest, 1) * sizes.smallest;
}

std::optional<Range> ChunkBoard::lease(size_t lane) {
  std::unique_lock lock(mutex_);
  LaneState& state = states_[lane];
  const auto resting = [&] { return state.since_lease.seconds() < state.seconds_to_rest; };
  while (!closed_ && !state.retired && (open_.empty() || resting())) {
    state.wake.wait_for(lock, look_around_);
    if (!resting()) overtake_straggler(lane);
  }
  if (closed_ || state.retired) return std::nullopt;

  const Range open = open_.extract(open_.begin()).mapped();
  const Range chunk = prefix(open, chunk_width(lane, open));
  if (chunk.last != open.last) open_[chunk.last + 1] = {chunk.last + 1, open.last};
  holders_[chunk.first] = lane;
  furthest_leased_ = std::max(furthest_leased_, chunk.last);
  state.owed = chunk;
  state.is_wanted = true;
  state.chunk_width = width(chunk);
  state.since_lease = {};
  state.seconds_blocked = 0;
  state.seconds_to_rest = 0;
  return chunk;
}

// A waiting lane withdraws the chunk that everyone waits for from a far slower device. That device
// then rests long enough for such delays to stay a small share of the run.
void ChunkBoard::overtake_straggler(size_t lane) {
  const std::map<uint64_t, size_t>::const_iterator head = holders_.find(next_position_);
  const double rate = lanes_[lane].positions_per_second;
  if (head == holders_.end() || rate == 0 || states_[lane].retired ||
      lanes_[head->second].device == lanes_[lane].device)
    return;
  const double its_rate = lanes_[head->second].positions_per_second;
  if (its_rate > rate / 2) return;

  LaneState& straggler = states_[head->second];
  const uint64_t work =
      std::max(straggler.chunk_width, lanes_[lane].worker->chunk_sizes(head->first).smallest);
  const double held = straggler.since_lease.seconds();
  const bool hopeless = its_rate != 0 && its_rate < rate / 16;
  if (!hopeless && held - straggler.seconds_blocked < 3 * static_cast<double>(work) / rate) return;
  straggler.seconds_to_rest = std::max(40 * held, 5 * kChunkSeconds);
  reopen(straggler);
}

void ChunkBoard::reopen(LaneState& state) {
  if (!state.owed) return;
  holders_.erase(state.owed->first);
  open_[state.owed->first] = *state.owed;
  state.owed.reset();
  state.is_wanted = false;
  state.positions_under_way = 0;
}

void ChunkBoard::submit(size_t lane, Part part) {
  std::unique_lock lock(mutex_);
  LaneState& state = states_[lane];
  if (closed_ || !state.owed) throw ChunkWithdrawn{};
  if (part.range.first != state.owed->first || !encloses(*state.owed, part.range)) {
    throw WrongResult::from(lanes_[lane].device_name, "it answered for numbers that it was not asked about");
  }
  while (state.waiting_bytes >= most_waiting_bytes_ && part.range.first != next_position_) {
    overtake_straggler(lane);
    // If nobody works on what the consumer needs next, waiting here could last for ever.
    if (open_.contains(next_position_)) throw ChunkWithdrawn{};
    const Stopwatch blocked;
    state.wake.wait_for(lock, look_around_);
    state.seconds_blocked += blocked.seconds();
    if (closed_ || !state.owed) throw ChunkWithdrawn{};
  }

  holders_.erase(part.range.first);
  const uint64_t still_owed = state.owed->last - part.range.last;
  if (still_owed == 0 || lanes_[lane].positions_per_second == 0) {
    const double busy = std::max(state.since_lease.seconds() - state.seconds_blocked, 1e-6);
    const double rate = static_cast<double>(state.chunk_width - still_owed) / busy;
    total_rate_ = std::max(total_rate_ + rate - lanes_[lane].positions_per_second, rate);
    lanes_[lane].positions_per_second = rate;
  }
  if (still_owed == 0) {
    state.owed.reset();
    state.is_wanted = false;
  } else {
    state.owed->first = part.range.last + 1;
    holders_[state.owed->first] = lane;
  }
  state.waiting_bytes += weight(part);
  const uint64_t position = part.range.first;
  waiting_[position] = {std::move(part), lane};
  if (position == next_position_) consumer_wake_.notify_one();
}

void ChunkBoard::check_lease(size_t lane) const {
  if (!states_[lane].is_wanted) throw ChunkWithdrawn{};
}

void ChunkBoard::advance(size_t lane, double positions) {
  const std::lock_guard lock(mutex_);
  if (states_[lane].owed) states_[lane].positions_under_way += positions;
}

double ChunkBoard::positions_under_way() {
  const std::lock_guard lock(mutex_);
  double total = 0;
  for (const LaneState& state : states_) total += state.positions_under_way;
  return total;
}

bool ChunkBoard::release(size_t lane) {
  const std::lock_guard lock(mutex_);
  const bool owed = states_[lane].owed.has_value();
  reopen(states_[lane]);
  return owed;
}

void ChunkBoard::retire(size_t lane) {
  const std::lock_guard lock(mutex_);
  for (size_t other = 0; other < states_.size(); ++other) {
    states_[other].seconds_to_rest = 0;
    if (lanes_[other].device != lanes_[lane].device) continue;
    reopen(states_[other]);
    states_[other].retired = true;
  }
}

uint64_t ChunkBoard::furthest_leased() {
  const std::lock_guard lock(mutex_);
  return furthest_leased_;
}

std::optional<ChunkBoard::Delivery> ChunkBoard::next_part(double seconds) {
  std::unique_lock lock(mutex_);
  consumer_wake_.wait_for(lock, std::chrono::duration<double>(seconds),
                          [&] { return woken_ || waiting_.contains(next_position_); });
  if (!waiting_.contains(next_position_)) {
    woken_ = false;
    return std::nullopt;
  }
  Delivery delivery = std::move(waiting_.extract(next_position_).mapped());
  next_position_ = delivery.part.range.last + 1;
  LaneState& state = states_[delivery.lane];
  state.waiting_bytes -= weight(delivery.part);
  state.positions_under_way =
      std::max(state.positions_under_way - static_cast<double>(width(delivery.part.range)), 0.0);
  state.wake.notify_one();
  if (holders_.contains(next_position_)) states_[holders_[next_position_]].wake.notify_one();
  return delivery;
}

void ChunkBoard::wake_consumer() {
  const std::lock_guard lock(mutex_);
  woken_ = true;
  consumer_wake_.notify_one();
}

void ChunkBoard::close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  for (LaneState& state : states_) {
    state.is_wanted = false;
    state.wake.notify_one();
  }
}

}  // namespace gpuprimes
