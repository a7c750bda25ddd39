#include "sieve/host/host_sources.hpp"

#include "math/roots.hpp"
#include "sieve/host/host_sieve.hpp"

namespace gpuprimes {
namespace {

class SieveSource final : public BitmapSource {
 public:
  SieveSource(uint64_t share, uint64_t threads) : share_(share), threads_(threads) {}
  [[nodiscard]] uint64_t window(uint64_t position) const override {
    return host_sieve_window(position, share_);
  }
  void fill(PrimeBitmap& bitmap, Range range, const StopCheck& check_stop) override {
    sieve_range(bitmap, range, kMax64, check_stop, threads_);
  }

 private:
  uint64_t share_;
  uint64_t threads_;
};

class CandidateSource final : public BitmapSource {
 public:
  [[nodiscard]] uint64_t window(uint64_t /*position*/) const override { return kNarrowWindow; }
  void fill(PrimeBitmap& bitmap, Range range, const StopCheck& check_stop) override {
    sieve_range(bitmap, range, std::min<uint64_t>(width(range), 65536), check_stop);
  }
  [[nodiscard]] bool leaves_composites() const override { return true; }
};

class TrialSource final : public BitmapSource {
 public:
  [[nodiscard]] uint64_t window(uint64_t /*position*/) const override { return kNarrowWindow; }
  void fill(PrimeBitmap& bitmap, Range range, const StopCheck& check_stop) override {
    bitmap.cover(range);
    std::memset(bitmap.bytes(), 0xff, bitmap.size());
    for_each_prime_block({7, square_root(range.last)}, [&](std::span<const uint32_t> divisors) {
      bitmap.for_each(range, [&](uint64_t candidate) {
        if (divisors.size() > 1000) check_stop();
        if (has_divisor(candidate, divisors)) bitmap.erase(candidate);
      });
      return bitmap.count(range) != 0;
    });
  }

 private:
  static bool has_divisor(uint64_t n, std::span<const uint32_t> divisors) {
    for (const uint64_t divisor : divisors) {
      if (divisor * divisor > n) return false;
      // Many processors divide 32 bits several times faster.
      if ((n <= kMax32 ? static_cast<uint32_t>(n) % static_cast<uint32_t>(divisor) : n % divisor) == 0)
        return true;
    }
    return false;
  }
};

}  // namespace

uint64_t host_sieve_threads(Range range, uint64_t threads) {
  // Below this, starting a thread takes longer than its share of the sieving primes.
  constexpr uint64_t kRootPerThread = 2 * kMiB;
  const uint64_t windows = divide_up(width(range), host_sieve_window(range.first, width(range) / threads));
  return std::max<uint64_t>(std::min(threads / windows, square_root(range.last) / kRootPerThread), 1);
}

// Each window makes all its sieving primes anew, so windows grow with the root.
uint64_t host_sieve_window(uint64_t position, uint64_t share) {
  const uint64_t ideal = std::clamp(square_root(position), 256 * kKiB, 32 * kMiB) * kWheel;
  return std::clamp(share, ideal / 8, ideal);
}

std::unique_ptr<BitmapSource> make_host_source(Algorithm algorithm, uint64_t share, uint64_t threads) {
  if (algorithm == Algorithm::trial) return std::make_unique<TrialSource>();
  if (algorithm == Algorithm::test) return std::make_unique<CandidateSource>();
  return std::make_unique<SieveSource>(share, threads);
}

}  // namespace gpuprimes
