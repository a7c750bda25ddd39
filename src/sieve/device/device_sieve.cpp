#include "sieve/device/device_sieve.hpp"

#include "math/roots.hpp"
#include "sieve/device/sieve_program.hpp"
#include "sieve/refine.cl.hpp"

namespace gpuprimes {
namespace {

constexpr uint64_t kTestSieveLimit = 65'536;

}  // namespace

DeviceSieve::DeviceSieve(opencl::Queue& queue, SieveJob job)
    : queue_(queue),
      job_(std::move(job)),
      table_(queue, job_.program.wheel, job_.selection),
      segments_(queue, job_.program,
                std::min(square_root(job_.expected_last), local_limit(job_.expected_last)), job_.skew,
                job_.threads) {}

uint64_t DeviceSieve::local_limit(uint64_t last) const {
  if (job_.test) return kTestSieveLimit;
  if (!job_.needs_large_primes(last)) return kMax32;
  return std::min<uint64_t>(job_.program.shape.local_limit,
                            largest_local_root(job_.program.shape, job_.memory_budget));
}

bool DeviceSieve::try_total(Range range, uint32_t totals_wanted, const opencl::Buffer<uint64_t>& totals) {
  if (needs_refining() || job_.needs_large_primes(range.last)) return false;
  // This keeps the number of segments within 32 bits, however short they are.
  for_each_piece(range, uint64_t{1} << 42U, [&](Range piece) {
    segments_.run(segments_.lay_out(piece, table_), table_, kMax32, totals_wanted, totals);
  });
  return true;
}

void DeviceSieve::fill(Planes& planes) {
  queue_.reserve(words_, planes.word_count());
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
  if (!needs_refining()) return;
  const kernels::refine call{.planes = planes.words,
                             .plane_table = table_.on_device,
                             .first_plane = planes.first_plane,
                             .plane_count = planes.plane_count,
                             .rows = planes.rows(),
                             .base = planes.base,
                             .wheel = planes.wheel,
                             .modulus = job_.selection.modulus,
                             .residue = job_.selection.residue,
                             .test = job_.test,
                             .member_offsets = table_.member_offsets,
                             .members = table_.members};
  queue_.launch(queue_.grid_for(planes.word_count()), call);
}

Planes DeviceSieve::window(Range range) {
  Planes planes = segments_.lay_out(range, table_);
  ASSERT(planes.wheel == kWheel && range.last - range.first < window_span(range.first) + kMostLookAhead);
  fill(planes);
  return planes;
}

void DeviceSieve::for_each_window(Range range, const std::function<void(const Planes&)>& visit) {
  walk(range, [&](Range rest) {
    const Planes all = segments_.lay_out(prefix(rest, window_span(rest.first)), table_);
    uint64_t batch = all.plane_count;
    if (all.wheel != kWheel) {
      const uint64_t units = queue_.device().compute_units();
      batch = std::max<uint64_t>(job_.window_budget(queue_.device()) / (all.rows() * ROW_BYTES), 1);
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
