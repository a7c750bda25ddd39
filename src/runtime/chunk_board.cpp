#include "runtime/chunk_board.hpp"

namespace gpuprimes {
namespace {

constexpr double kChunkSeconds = 0.1;
constexpr uint64_t kLargestGrowth = 16;
constexpr size_t kWaitingBytesPerLane = 8 * kMiB;
// Waiting lanes look for stragglers this often, and the end of a range is cut no finer. Both grow with
// the number of lanes, so that a thousand of them do not crowd the lock.
constexpr double kLookAroundSeconds = 0.004;
constexpr double kSecondsPerLane = 50e-6;

// Empty parts count too, so that their number is bounded.
size_t weight(const Part& part) { return part.payload.bytes.size() + 256; }

}  // namespace

ChunkBoard::ChunkBoard(Range range, std::span<Lane> lanes)
    : lanes_(lanes),
      seats_(lanes.size()),
      open_{{range.first, range}},
      next_position_(range.first),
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
  if (seats_[lane].chunk_width != 0) {
    wanted = std::min(wanted, saturating_multiply(seats_[lane].chunk_width, kLargestGrowth));
  }
  return std::max<uint64_t>(wanted / sizes.smallest, 1) * sizes.smallest;
}

std::optional<Range> ChunkBoard::lease(size_t lane) {
  std::unique_lock lock(mutex_);
  Seat& seat = seats_[lane];
  const auto resting = [&] { return seat.since_lease.seconds() < seat.seconds_to_rest; };
  while (!closed_ && !seat.retired && (open_.empty() || resting())) {
    seat.wake.wait_for(lock, look_around_);
    if (!resting()) overtake_straggler(lane);
  }
  if (closed_ || seat.retired) return std::nullopt;

  const Range open = open_.extract(open_.begin()).mapped();
  const Range chunk = prefix(open, chunk_width(lane, open));
  if (chunk.last != open.last) open_[chunk.last + 1] = {chunk.last + 1, open.last};
  holders_[chunk.first] = lane;
  seat.owed = chunk;
  seat.chunk_width = width(chunk);
  seat.since_lease = {};
  seat.seconds_blocked = 0;
  seat.seconds_to_rest = 0;
  return chunk;
}

// A waiting lane withdraws the chunk that everyone waits for from a far slower device. That device
// then rests long enough for such delays to stay a small share of the run.
void ChunkBoard::overtake_straggler(size_t lane) {
  const std::map<uint64_t, size_t>::const_iterator head = holders_.find(next_position_);
  const double rate = lanes_[lane].positions_per_second;
  if (head == holders_.end() || rate == 0 || seats_[lane].retired ||
      lanes_[head->second].device == lanes_[lane].device)
    return;
  const double its_rate = lanes_[head->second].positions_per_second;
  if (its_rate > rate / 2) return;

  Seat& straggler = seats_[head->second];
  const uint64_t work =
      std::max(straggler.chunk_width, lanes_[lane].worker->chunk_sizes(head->first).smallest);
  const double held = straggler.since_lease.seconds();
  const bool hopeless = its_rate != 0 && its_rate < rate / 16;
  if (!hopeless && held - straggler.seconds_blocked < 3 * static_cast<double>(work) / rate) return;
  straggler.seconds_to_rest = std::max(40 * held, 5 * kChunkSeconds);
  reopen(straggler);
}

void ChunkBoard::reopen(Seat& seat) {
  if (!seat.owed) return;
  holders_.erase(seat.owed->first);
  open_[seat.owed->first] = *seat.owed;
  seat.owed.reset();
}

void ChunkBoard::submit(size_t lane, Part part) {
  std::unique_lock lock(mutex_);
  Seat& seat = seats_[lane];
  if (closed_ || !seat.owed) throw ChunkWithdrawn{};
  if (part.range.first != seat.owed->first || part.range.last < part.range.first ||
      part.range.last > seat.owed->last) {
    throw WrongResult::from(lanes_[lane].device, "it answered for numbers that it was not asked about");
  }
  while (seat.waiting_bytes >= kWaitingBytesPerLane && part.range.first != next_position_) {
    overtake_straggler(lane);
    // If nobody works on what the consumer needs next, waiting here could last for ever.
    if (open_.contains(next_position_)) throw ChunkWithdrawn{};
    const Stopwatch blocked;
    seat.wake.wait_for(lock, look_around_);
    seat.seconds_blocked += blocked.seconds();
    if (closed_ || !seat.owed) throw ChunkWithdrawn{};
  }

  holders_.erase(part.range.first);
  const uint64_t still_owed = seat.owed->last - part.range.last;
  if (still_owed == 0 || lanes_[lane].positions_per_second == 0) {
    const double busy = std::max(seat.since_lease.seconds() - seat.seconds_blocked, 1e-6);
    const double rate = static_cast<double>(seat.chunk_width - still_owed) / busy;
    total_rate_ = std::max(total_rate_ + rate - lanes_[lane].positions_per_second, rate);
    lanes_[lane].positions_per_second = rate;
  }
  if (still_owed == 0) {
    seat.owed.reset();
  } else {
    seat.owed->first = part.range.last + 1;
    holders_[seat.owed->first] = lane;
  }
  seat.waiting_bytes += weight(part);
  const uint64_t position = part.range.first;
  waiting_[position] = {std::move(part), lane};
  if (position == next_position_) consumer_wake_.notify_one();
}

void ChunkBoard::check_lease(size_t lane) {
  const std::lock_guard lock(mutex_);
  if (closed_ || !seats_[lane].owed) throw ChunkWithdrawn{};
}

void ChunkBoard::release(size_t lane) {
  const std::lock_guard lock(mutex_);
  reopen(seats_[lane]);
}

void ChunkBoard::retire(size_t lane) {
  const std::lock_guard lock(mutex_);
  for (size_t other = 0; other < seats_.size(); ++other) {
    seats_[other].seconds_to_rest = 0;
    if (lanes_[other].device != lanes_[lane].device) continue;
    reopen(seats_[other]);
    seats_[other].retired = true;
  }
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
  seats_[delivery.lane].waiting_bytes -= weight(delivery.part);
  seats_[delivery.lane].wake.notify_one();
  if (holders_.contains(next_position_)) seats_[holders_[next_position_]].wake.notify_one();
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
  for (Seat& seat : seats_) seat.wake.notify_one();
}

}  // namespace gpuprimes
