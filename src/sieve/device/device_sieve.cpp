#include "sieve/device/device_sieve.hpp"

#include "sieve/device/sieve_program.hpp"

namespace gpuprimes {
namespace {

constexpr uint64_t kTestSieveLimit = 65'536;

// Of the budget, a quarter goes to the window, three eighths to large primes and an eighth to the others.
uint64_t window_budget(const SieveJob& job, const opencl::Device& device) {
  return std::min({job.memory_budget / 4, device.found().largest_allocation / 2, 128 * kMiB});
}

}  // namespace

bool SieveJob::needs_large_primes(uint64_t last) const {
  // A larger wheel was chosen because all primes are local; a shrunken budget does not change that.
  return !test && program.wheel == kWheel &&
         square_root(saturating_add(last, selection.reach())) >
             largest_local_root(program.shape, memory_budget);
}

uint64_t SieveJob::window_span(const opencl::Device& device, uint64_t position) const {
  const SieveShape& shape = program.shape;
  // One row is left over for the skew, the rounding of the base and looking ahead.
  if (program.wheel != kWheel) return (shape.segment_rows - 1) * kRowBits * program.wheel;

  const uint64_t units = device.found().info.compute_units;
  const bool cpu = device.found().is_cpu();
  uint64_t bytes = cpu ? units * 2 * kMiB : 64 * kMiB;
  if (needs_large_primes(position)) bytes = shape.window_bytes;
  if (test) bytes = units * (cpu ? 8 : 64) * kWovenRowBytes;
  const uint64_t most_rows =
      std::max<uint64_t>(std::min(window_budget(*this, device), 64 * kMiB) / kWovenRowBytes, 2);
  uint64_t rows = std::min(bytes / kWovenRowBytes, most_rows);

  // Whole segments, in whole waves over the compute units.
  uint64_t slabs = rows / shape.segment_rows;
  if (8 * slabs >= units) slabs = std::max<uint64_t>(8 * slabs / units * units / 8, 1);
  // At the very top, visiting the primes less often is worth a window that spills from the cache.
  if (!test && position >= uint64_t{1} << 62U)
    slabs = std::min(slabs * 11 / 8, most_rows / shape.segment_rows);
  if (slabs != 0) rows = slabs * shape.segment_rows;
  return (rows - 1) * kRowSpan;
}

DeviceSieve::DeviceSieve(opencl::Queue& queue, SieveJob job)
    : queue_(queue),
      job_(std::move(job)),
      table_(queue, job_.program.wheel, job_.selection),
      segments_(queue, job_.program,
                std::min(square_root(job_.expected_last), local_limit(job_.expected_last)), job_.skew) {
  if (needs_refining()) refine_.emplace(queue.device(), queue.device().program("sieve/refine.cl"), "refine");
}

uint64_t DeviceSieve::local_limit(uint64_t last) const {
  if (job_.test) return kTestSieveLimit;
  if (!job_.needs_large_primes(last)) return kMax32;
  return std::min<uint64_t>(job_.program.shape.local_limit,
                            largest_local_root(job_.program.shape, job_.memory_budget));
}

bool DeviceSieve::try_total(Range range, Totals wanted, const Buffer& totals) {
  if (needs_refining() || job_.needs_large_primes(range.last)) return false;
  // This keeps the number of segments within 32 bits, however short they are.
  for_each_piece(range, uint64_t{1} << 42U, [&](Range piece) {
    segments_.run(segments_.lay_out(piece, table_), table_, kMax32, wanted, totals);
  });
  return true;
}

void DeviceSieve::fill(Planes& planes) {
  queue_.reserve(words_, planes.bytes());
  planes.words = words_;
  const uint64_t limit = local_limit(planes.range.last);
  segments_.run(planes, table_, limit);

  if (job_.needs_large_primes(planes.range.last)) {
    if (!large_primes_) {
      const uint64_t most_bytes =
          std::min(job_.memory_budget / 8 * 3, queue_.device().found().largest_allocation);
      large_primes_.emplace(queue_, segments_, limit, square_root(job_.expected_last), most_bytes);
    }
    large_primes_->cross_off(planes, table_, job_.selection);
  }
  if (refine_) {
    queue_.launch(*refine_, queue_.grid_for(planes.bytes() / sizeof(uint32_t)), planes.words,
                  table_.on_device, planes.first_plane, planes.plane_count, planes.rows(), planes.base,
                  planes.wheel, job_.selection.modulus, job_.selection.residue, job_.test ? 1 : 0,
                  table_.member_offsets, table_.members);
  }
}

Planes DeviceSieve::window(Range range) {
  Planes planes = segments_.lay_out(range, table_);
  fill(planes);
  return planes;
}

void DeviceSieve::for_each_window(Range range, const std::function<void(const Planes&)>& visit) {
  walk(range, [&](Range rest) {
    const Planes all = segments_.lay_out(prefix(rest, window_span(rest.first)), table_);
    uint64_t batch = all.plane_count;
    if (all.wheel != kWheel) {
      const uint64_t units = queue_.device().found().info.compute_units;
      batch = std::max<uint64_t>(window_budget(job_, queue_.device()) / (all.rows() * kRowBytes), 1);
      if (batch > units) batch = std::min(batch - batch % units, 16 * units);
    }
    for_each_piece({0, all.plane_count - 1}, batch, [&](Range some) {
      Planes planes = all;
      planes.first_plane = narrow(some.first);
      planes.plane_count = narrow(width(some));
      fill(planes);
      visit(planes);
    });
    return all.range.last;
  });
}

}  // namespace gpuprimes
