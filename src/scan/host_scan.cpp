#include "scan/host_scan.hpp"

#include "math/arithmetic/division.hpp"

namespace gpuprimes {
namespace {

// Without a branch, which for a small modulus would be mispredicted time and again.
std::span<uint64_t> keep_class(std::span<uint64_t> starts, Modulus modulus, uint64_t residue) {
  size_t kept = 0;
  for (const uint64_t start : starts) {
    starts[kept] = start;
    kept += modulus.residue_of(start) == residue ? 1U : 0U;
  }
  return starts.first(kept);
}

}  // namespace

HostScan::HostScan(const Selection& selection, std::unique_ptr<BitmapSource> source,
                   const WorkerSettings& settings)
    : selection_(selection),
      finder_(selection),
      source_(std::move(source)),
      tests_matches_(source_->leaves_composites() && !selection.is_every_prime()),
      sparse_(settings.algorithm == Algorithm::test && selection.modulus >= kSparseModulus),
      // A witness starts each window early, which moves every boundary within it.
      skew_(!settings.witness ? 0 : kWheel * (settings.algorithm == Algorithm::trial ? 1 : kWitnessSkew)) {}

void HostScan::begin(uint64_t horizon, const PartSink& sink) {
  horizon_ = horizon;
  check_stop_ = sink.check_stop;
  advance_ = sink.advance;
}

uint64_t HostScan::window(uint64_t position) const {
  // A proof takes as long as sieving and testing a whole window.
  if (selection_.frame.proves && selection_.is_every_prime()) return 4096;
  return sparse_ ? saturating_multiply(selection_.modulus, 4096)
                 : std::max(source_->window(position), selection_.reach());
}

// High up, one window takes many seconds.
void HostScan::fill(Range numbers) {
  double reported = 0;
  source_->fill(bitmap_, numbers, [&] {
    check_stop_();
    if (const double share = source_->share_filled(); share > reported)
      advance_((share - std::exchange(reported, share)) * static_cast<double>(width(numbers)));
  });
}

Range HostScan::load(Range starts) {
  ASSERT(starts.last <= horizon_);  // see Demands::look_ahead
  if (!loaded_ || starts.first < loaded_->first || starts.first > loaded_->last) {
    check_stop_();
    loaded_.reset();
    // A little more than a window, so that looking just past a chunk does not cost another.
    const uint64_t size = window(starts.first) + selection_.reach() + 4096;
    const Range numbers = prefix({starts.first, horizon_}, size);
    fill({numbers.first - std::min(numbers.first, skew_), numbers.last});
    if (source_->leaves_composites() && !tests_matches_) {
      bitmap_.for_each(numbers, [&](uint64_t candidate) {
        if (selection_.frame.proves) check_stop_();
        if (!selection_.frame.is_prime(candidate)) bitmap_.erase(candidate);
      });
    }
    finder_.keep_starts(bitmap_);
    loaded_ = {numbers.first, numbers.last - selection_.reach()};
  }
  return {starts.first, std::min(starts.last, loaded_->last)};
}

bool HostScan::members_are_prime(uint64_t start) const {
  const auto all_prime = [&](const Frame& frame) {
    return std::ranges::all_of(selection_.pattern_at(start),
                               [&](uint32_t offset) { return frame.is_prime(start + offset); });
  };
  if (!all_prime({selection_.frame.origin})) return false;
  if (!selection_.frame.proves) return true;
  check_stop_();
  return all_prime(selection_.frame);
}

uint64_t HostScan::count(Range starts, bool alone) {
  if (alone) {
    if (const std::optional<uint64_t> direct = source_->count(selection_, starts, check_stop_))
      return *direct;
  }
  uint64_t total = 0;
  if (!selection_.is_every_prime()) {
    for_each_block(starts, [&](std::span<const uint64_t> block) { total += block.size(); });
    return total;
  }
  for_each_bitmap(starts, [&](const PrimeBitmap& bitmap, Range piece) { total += bitmap.count(piece); });
  return total;
}

void HostScan::for_each_bitmap(Range numbers, const std::function<void(const PrimeBitmap&, Range)>& visit) {
  ASSERT(selection_.is_every_prime());
  walk(numbers, [&](Range rest) {
    const Range loaded = load(rest);
    visit(bitmap_, loaded);
    return loaded.last;
  });
}

void HostScan::for_each_block(Range starts, const VisitBlock& visit) {
  if (sparse_) {
    for_each_in_class(starts, visit);
    return;
  }
  const Modulus modulus(selection_.modulus);
  const auto has_composite = [&](uint64_t start) {
    // The finder knows nothing of the primes below 7.
    return (start < 7 || tests_matches_) && !members_are_prime(start);
  };
  walk(starts, [&](Range rest) {
    const Range loaded = load(rest);
    bitmap_.for_each_block(loaded, [&](std::span<uint64_t> block) {
      if (selection_.modulus != 1) block = keep_class(block, modulus, selection_.residue);
      if (!selection_.is_every_prime() && (tests_matches_ || loaded.first < 7))
        block = {block.begin(), std::remove_if(block.begin(), block.end(), has_composite)};
      if (!block.empty()) visit(block);
    });
    return loaded.last;
  });
}

void HostScan::for_each_in_class(Range starts, const VisitBlock& visit) const {
  const uint64_t modulus = selection_.modulus;
  const uint64_t behind = starts.first % modulus;
  const uint64_t skip = selection_.residue - behind + (selection_.residue < behind ? modulus : 0);
  if (skip > starts.last - starts.first) return;
  const uint64_t first = starts.first + skip;
  for (uint64_t index = 0, last_index = (starts.last - first) / modulus; index <= last_index; ++index) {
    if (index % 4096 == 0) check_stop_();
    const uint64_t start = first + index * modulus;
    if (members_are_prime(start)) visit({&start, 1});
  }
}

}  // namespace gpuprimes
