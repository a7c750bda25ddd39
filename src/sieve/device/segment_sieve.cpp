#include "sieve/device/segment_sieve.hpp"

#include "math/roots.hpp"
#include "sieve/host/host_sieve.hpp"

namespace gpuprimes {

SegmentSieve::SegmentSieve(opencl::Queue& queue, SieveProgram program, uint64_t expected_limit, uint32_t skew,
                           uint64_t threads)
    : queue_(queue),
      program_(std::move(program)),
      expected_limit_(expected_limit),
      skew_(skew),
      threads_(threads),
      make_table_(queue.device(), program_.program, "make_sieving_primes"),
      sieve_(queue.device(), program_.program, "sieve_segments") {}

Planes SegmentSieve::lay_out(Range range, const PlaneTable& table) const {
  constexpr uint64_t kFewestRows = 16;
  Planes planes;
  planes.range = range;
  planes.wheel = program_.wheel;
  planes.plane_count = narrow(table.entries.size());
  const uint64_t first_turn = range.first / planes.wheel;
  planes.base = (first_turn - std::min<uint64_t>(first_turn, skew_)) * planes.wheel;

  const uint64_t rows = (range.last - planes.base) / planes.wheel / kRowBits + 1;
  // A narrow range gets shorter segments, so that every compute unit has one.
  const uint64_t slabs_to_fill = queue_.device().found().info.compute_units / planes.plane_count;
  const uint64_t slabs =
      std::max(divide_up(rows, program_.shape.segment_rows), std::min(slabs_to_fill, rows / kFewestRows));
  planes.slab_rows = narrow(divide_up(rows, slabs));
  planes.slabs = narrow(divide_up(rows, planes.slab_rows));
  return planes;
}

void SegmentSieve::extend_table(uint64_t limit) {
  if (limit <= primes_limit_) return;
  limit = std::max(limit, std::min(8 * limit, expected_limit_));
  primes_ = small_primes({7, limit}, threads_);
  primes_.erase(primes_.begin(), std::find_if(primes_.begin(), primes_.end(),
                                              [&](uint32_t prime) { return program_.wheel % prime != 0; }));
  queue_.upload(plain_primes_, primes_);
  queue_.reserve(table_, primes_.size() * 4 * sizeof(uint32_t));
  queue_.launch(make_table_, queue_.grid_for(primes_.size()), plain_primes_, narrow(primes_.size()), table_);
  queue_.confirm_launches();
  primes_limit_ = limit;
}

uint32_t SegmentSieve::primes_up_to(uint64_t limit) const {
  return narrow(
      static_cast<uint64_t>(std::upper_bound(primes_.begin(), primes_.end(), limit) - primes_.begin()));
}

void SegmentSieve::run(const Planes& planes, const PlaneTable& table, uint64_t limit, Totals wanted,
                       const Buffer& totals) {
  const SieveShape& shape = program_.shape;
  const auto limit_for = [&](uint64_t last) {
    return std::max(std::min(limit, square_root(last + table.reach)), kFirstDeviceNumber);
  };
  extend_table(limit_for(planes.range.last));

  const uint64_t segment_bits = planes.slab_rows * kRowBits;
  const uint64_t last_offset = planes.range.last - planes.base;
  const uint64_t segments = uint64_t{planes.slabs} * planes.plane_count;
  for_each_piece({0, segments - 1}, shape.groups, [&](Range launch) {
    const uint64_t slabs_done = launch.last / planes.plane_count + 1;
    const uint64_t reached =
        limit_for(planes.base + std::min(last_offset, slabs_done * segment_bits * planes.wheel));
    // The thresholds were chosen for whole segments, and shrink with shorter ones.
    const auto tier_end = [&](uint64_t threshold) {
      const uint64_t scaled = threshold * planes.slab_rows / shape.segment_rows;
      return primes_up_to(std::clamp(scaled, kFirstDeviceNumber, reached));
    };
    queue_.launch(sieve_, {width(launch), shape.group_size}, planes.base, planes.range.first - planes.base,
                  last_offset + 1, table.on_device, planes.first_plane, planes.plane_count,
                  table.member_offsets, table.members, planes.slab_rows, narrow(launch.first), table_,
                  tier_end(shape.group_limit), tier_end(shape.team_limit),
                  tier_end(std::max<uint64_t>(shape.segment_rows * kRowBits, shape.team_limit)),
                  primes_up_to(reached), planes.words, planes.words.handle ? planes.rows() : 0, totals,
                  wanted);
  });
}

}  // namespace gpuprimes
