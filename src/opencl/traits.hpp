#pragma once

#include "core/integers.hpp"

namespace gpuprimes::opencl {

/// How a device differs from others, beyond the standard's queries. All checks of type and vendor end here.
struct Traits {
  bool is_gpu = true;                 ///< Or any other device that is not a CPU.
  bool serial_groups = false;         ///< A group's work-items run one after another, so one is enough.
  bool overlaps_queues = true;        ///< A second queue fills the time that the first one waits.
  bool blocking_wait_spins = true;    ///< So the host polls and naps instead.
  size_t most_pending_launches = 6;   ///< Enough to keep it busy, and few enough to stop promptly.
  double least_cores_per_unit = 0.1;  ///< No compute unit of its kind does less than so many CPU cores.
  uint64_t atomic_cache_bytes = 0;    ///< The largest bitmap on which global atomics stay fast, if known.
  uint64_t static_local_bytes = 0;    ///< If not 0, a static local array may be this large.
  bool short_multiplier = true;       ///< It multiplies 32 bits at a time.
  bool inline_ptx = false;            ///< Its compiler takes NVIDIA assembly.
  bool fast_doubles = false;          ///< Half as fast as floats, which only data-centre cards are.
  bool precise_native_recip = false;  ///< Elsewhere native_recip may have too few bits.
  bool compiles_at_launch = false;    ///< Each kernel again, for each size of launch that it has not seen.
  bool takes_launch_turns = false;    ///< See LaunchTurns.
  bool wrong_event_times = false;
  bool understates_group_limits = false;  ///< Kernels take larger groups than the driver says.
};

inline constexpr Traits kCpuTraits{.is_gpu = false,
                                   .serial_groups = true,
                                   .overlaps_queues = false,
                                   .blocking_wait_spins = false,
                                   .most_pending_launches = 1,
                                   .least_cores_per_unit = 0.5,
                                   .atomic_cache_bytes = 32 * kMiB,
                                   .short_multiplier = false};

/// An algorithm's measured sizes, as a table with a column for each kind of device.
template <typename Sizes>
struct ByKind {
  Sizes cpu;
  Sizes gpu;
  [[nodiscard]] const Sizes& on(const Traits& traits) const { return traits.is_gpu ? gpu : cpu; }
};

}  // namespace gpuprimes::opencl
