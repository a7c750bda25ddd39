#include <cmath>
#include <optional>
#include <utility>

#include "batch/batch.hpp"
#include "batch/device_search.hpp"
#include "batch/device_test.hpp"
#include "batch/factoring_weight.hpp"
#include "batch/numbers.hpp"
#include "batch/sample.hpp"
#include "core/parallel.hpp"
#include "math/factoring/factoring.hpp"
#include "opencl/limbs.hpp"
#include "os/machine.hpp"
#include "runtime/device_worker.hpp"
#include "runtime/kernel_check.hpp"

namespace gpuprimes {
namespace {

constexpr uint64_t kLargestPiece = 1U << 18U;
constexpr uint64_t kVerifiedPart = 4096;

/// A chunk's last rounds leave a GPU nearly idle. So chunks of harder numbers are only a little smaller.
struct ChunkRule {
  double smallest;
  double largest;
  double power_of_weight;

  [[nodiscard]] ChunkSizes for_weight(double weight) const {
    const double divisor = std::pow(weight, power_of_weight);
    return {saturating_cast(std::ceil(smallest / divisor)), saturating_cast(std::ceil(largest / divisor))};
  }
};
constexpr ChunkRule kHostChunks{32, 16'384, 1};
constexpr opencl::ByKind<ChunkRule> kDeviceChunks{.cpu = {4096, 4096, 0.5},
                                                  .gpu = {65'536, kLargestPiece, 0.2}};

// `append` adds the factors of the number at an index.
template <typename Number, typename Append>
PartOf<Number> part_of_factors(Range indices, const Append& append) {
  const uint64_t count = width(indices);
  std::vector<Number> items;
  os::reserve_in_huge_pages(items, 7 * count);
  items.resize(count);
  for (uint64_t i = 0; i < count; ++i) {
    append(indices.first + i, items);
    items[i] = Number{items.size() - count};
  }
  return {indices, count, std::move(items)};
}

void push_factor(std::vector<uint64_t>& factors, u128 factor) { factors.push_back(low_half(factor)); }
void push_factor(std::vector<Uint128>& factors, u128 factor) { factors.push_back(to_public(factor)); }

// The device reports a number's distinct odd primes, except perhaps the last. Dividing by them checks them,
// and finds their powers and that last prime.
template <typename Word, typename Number>
bool append_from_slots(Word n, std::span<const uint16_t> slots, uint64_t place,
                       std::vector<Number>& factors) {
  constexpr uint64_t kWords = std::is_same_v<Word, u128> ? 2 : 1;
  const uint16_t* const own = &slots[place * FACTOR_SLOTS(kWords)];
  if (n == 0) return true;
  if (own[0] >= FACTOR_SLOTS(kWords)) return false;
  const size_t first = factors.size();
  const auto insert = [&](Word factor) {
    push_factor(factors, factor);
    for (size_t i = factors.size() - 1; i > first && value_of(factors[i - 1]) > factor; --i)
      std::swap(factors[i - 1], factors[i]);
  };
  for (; n % 2 == 0; n /= 2) push_factor(factors, 2);
  for (size_t slot = 1; slot <= own[0];) {
    uint64_t prime = 0;
    do prime = prime << SLOT_DIGIT_BITS | own[slot] % MORE_DIGITS;
    while (own[slot++] >= MORE_DIGITS && slot <= own[0]);
    if (prime < 3 || n % prime != 0) return false;
    for (; n % prime == 0; n /= prime) insert(prime);
  }
  if (n != 1) insert(n);
  return true;
}

template <typename Number>
class DeviceFactorer {
 public:
  DeviceFactorer(opencl::Queue& queue, std::span<const DeviceSearch::Programs> widths,
                 std::span<const Number> numbers, const WorkerSettings& settings)
      : queue_(queue),
        numbers_(numbers),
        threads_(settings.threads),
        part_size_(settings.verified ? kVerifiedPart : kUnverifiedPart) {
    for (const DeviceSearch::Programs& programs : widths)
      (programs.words == 1 ? narrow_ : wide_).emplace(queue, programs);
  }

  void compute(Range chunk, SinkOf<Number> sink) {
    const uint64_t bytes_each = DeviceSearch::bytes_each(1) + (wide_ ? DeviceSearch::bytes_each(2) : 0);
    const uint64_t most = std::min(kLargestPiece, queue_.memory_budget() / bytes_each * 3 / 4);
    for_each_piece(chunk, most - most % kVerifiedPart, [&](Range piece) {
      const Slots slots = find_factors(numbers_.subspan(piece.first, width(piece)));
      // Several threads share this. For narrow numbers, one would take several times as long as a GPU took to
      // find the factors.
      std::vector<PartOf<Number>> parts(divide_up(width(piece), part_size_));
      parallel_for(parts.size(), threads_, [&](uint64_t i) {
        parts[i] = check_and_sort(slots, piece.first,
                                  prefix({piece.first + i * part_size_, piece.last}, part_size_));
      });
      for (PartOf<Number>& part : parts) sink.emit(std::exchange(part, {}));
    });
  }

 private:
  // Large enough for huge pages.
  static constexpr uint64_t kUnverifiedPart = kWordsIn<Number> == 1 ? 65'536 : 16'384;

  /// What the device has found for a piece.
  struct Slots {
    PayloadOf<uint16_t> narrow;
    PayloadOf<uint16_t> wide{};
    std::vector<uint32_t> places{};  ///< Of each number among those of its width, unless its type is narrow.
  };

  Slots find_factors(std::span<const Number> numbers) {
    if constexpr (kWordsIn<Number> == 1) {
      return {narrow_.value().find_factors(numbers)};
    } else {
      Slots slots;
      std::vector<uint64_t> narrow_words;
      std::vector<uint64_t> wide_words;
      slots.places.reserve(numbers.size());
      for (const Uint128 n : numbers) {
        slots.places.push_back(checked_u32(n.high == 0 ? narrow_words.size() : wide_words.size() / 2));
        (n.high == 0 ? narrow_words : wide_words).push_back(n.low);
        if (n.high != 0) wide_words.push_back(n.high);
      }
      if (!narrow_words.empty()) slots.narrow = narrow_.value().find_factors(narrow_words);
      if (!wide_words.empty()) slots.wide = wide_.value().find_factors(wide_words);
      return slots;
    }
  }

  [[nodiscard]] PartOf<Number> check_and_sort(const Slots& slots, uint64_t first_of_piece,
                                              Range indices) const {
    return part_of_factors<Number>(indices, [&](uint64_t index, std::vector<Number>& items) {
      const u128 n = value_of(numbers_[index]);
      const uint64_t place =
          kWordsIn<Number> == 1 ? index - first_of_piece : slots.places[index - first_of_piece];
      if (!(n <= kMax64 ? append_from_slots(low_half(n), slots.narrow.items, place, items)
                        : append_from_slots(n, slots.wide.items, place, items)))
        throw WrongResult::from(queue_.device().label(),
                                "it gave a false factor of " + to_string(to_public(n)));
    });
  }

  opencl::Queue& queue_;
  std::span<const Number> numbers_;
  uint64_t threads_;
  uint64_t part_size_;
  std::optional<DeviceSearch> narrow_;
  std::optional<DeviceSearch> wide_;
};

template <typename Number>
DeviceSearch::Programs checked_programs(opencl::Device& device, const WorkerSettings& settings,
                                        const std::string& defines,
                                        const std::function<std::vector<Number>()>& make_sample) {
  const auto check = [&](const opencl::Program& /*program*/) {
    const std::vector<Number> sample = make_sample();
    require_agreement(FactorTaskOf<Number>(sample), device, sample_settings(settings, Algorithm::test));
    return true;
  };
  return {kWordsIn<Number>, primality_program(device, settings, kWordsIn<Number>),
          device.program(kernels::start_factoring::kFile, check, defines)};
}

}  // namespace

template <typename Number>
FactorTaskOf<Number>::FactorTaskOf(std::span<const Number> numbers) : numbers_(numbers) {
  if constexpr (kWordsIn<Number> == 2) {
    weight_ =
        std::max(factoring_weight(numbers, Factorer::device) / static_cast<double>(numbers.size()), 1.0);
    has_narrow_ = false;
    for (const Uint128 n : numbers) {
      largest_ = std::max(largest_, from_public(n));
      has_narrow_ = has_narrow_ || n.high == 0;
    }
  }
}

template <typename Number>
uint64_t FactorTaskOf<Number>::lanes_per_gpu(Algorithm /*algorithm*/) const {
  return std::min<uint64_t>(numbers_.size() / kDeviceChunks.gpu.for_weight(weight_).smallest / 2 + 1, 3);
}

template <typename Number>
std::unique_ptr<Worker> FactorTaskOf<Number>::host_worker(const WorkerSettings& settings) const {
  const uint64_t part = settings.verified ? kVerifiedPart : kMax64;
  return std::make_unique<HostWorker>(
      always(kHostChunks.for_weight(weight_)), [this, part](Range chunk, SinkOf<Item> sink) {
        std::vector<uint64_t> narrow_factors;
        const auto append = [&](uint64_t index, std::vector<Number>& items) {
          if (index % 64 == 0) sink.check_stop();
          const Number n = numbers_[index];
          if constexpr (kWordsIn<Number> == 1) {
            append_factors(n, items);
          } else if (n.high != 0) {
            append_wide_factors(from_public(n), items, sink.check_stop);
          } else {
            narrow_factors.clear();
            append_factors(n.low, narrow_factors);
            for (const uint64_t factor : narrow_factors) push_factor(items, factor);
          }
        };
        for_each_piece(chunk, part,
                       [&](Range indices) { sink.emit(part_of_factors<Number>(indices, append)); });
      });
}

template <typename Number>
std::unique_ptr<Worker> FactorTaskOf<Number>::device_worker(opencl::Device& device,
                                                            const WorkerSettings& settings) const {
  std::vector<DeviceSearch::Programs> widths;
  if (has_narrow_)
    widths.push_back(
        checked_programs<uint64_t>(device, settings, "", [] { return odd_numbers_of_every_length(64); }));
  if (largest_ > kMax64) {
    const uint64_t limbs = opencl::limbs_for(largest_);
    widths.push_back(checked_programs<Uint128>(device, settings, opencl::limbs_define(limbs), [limbs] {
      return wide_numbers_to_factor(opencl::largest_with_limbs(limbs));
    }));
  }
  const ChunkSizes allowed = kDeviceChunks.on(device.traits()).for_weight(weight_);
  const uint64_t chunk =
      std::clamp(divide_up(numbers_.size(), settings.lanes), allowed.smallest, allowed.largest);
  return std::make_unique<DeviceWorker>(device, settings, always({chunk, chunk}),
                                        set_up<DeviceFactorer<Number>>(widths, numbers_, settings));
}

template <typename Number>
void FactorTaskOf<Number>::append(const PartOf<Item>& part, Result& result) {
  const std::span<const Number> factors = part.payload.items.subspan(part.found);
  const std::ptrdiff_t earlier = std::ssize(result.starts);
  result.starts.resize(result.starts.size() + part.found);
  std::ranges::transform(
      part.payload.items.first(part.found), result.starts.begin() + earlier,
      [start = result.factors.size()](Number end) { return start + low_half(value_of(end)); });
  result.factors.insert(result.factors.end(), factors.begin(), factors.end());
}

template class FactorTaskOf<uint64_t>;
template class FactorTaskOf<Uint128>;

}  // namespace gpuprimes
