#include "big_factors/device_curves.hpp"

#include <cmath>

#include "big_factors/big_curves.hpp"
#include "big_factors/curves.cl.hpp"
#include "big_factors/product_steps.hpp"
#include "core/parallel.hpp"
#include "opencl/variants.hpp"

namespace gpuprimes {
namespace {

using big_tests::Shape;

// A product costs less than a gcd, so the curves of a block share one.
constexpr uint64_t kCurvesInBlock = 256;
// Far from the host's curves, and with room above for any piece.
uint64_t first_sigma_for(uint64_t seed) {
  return (uint64_t{1} << (SIGMA_BITS - 2)) + (seed * 0x9E37'79B9'7F4A'7C15 >> (65 - SIGMA_BITS));
}

/// Reads the numbers in one register of all teams.
class RegisterReader {
 public:
  RegisterReader(const Shape& shape, std::span<const uint32_t> digits)
      : shape_(shape), digits_(digits), limbs_(shape.team * shape.limbs) {}

  /// Without its sign, which no gcd depends on. It is valid until the next call.
  const mpz_class& size_of(uint64_t team) {
    bool is_negative = false;
    for (uint64_t index = 0; index < limbs_.size(); ++index) {
      limbs_[index] = limb_of(team, index);
      if (limbs_[index] != 0) is_negative = limbs_[index] >> 63U != 0;
    }
    const uint64_t bits = shape_.limb_bits();
    uint64_t carry = 0;
    for (uint64_t& limb : limbs_) {
      limb = is_negative ? carry - limb : carry + limb;
      carry = static_cast<uint64_t>(static_cast<int64_t>(limb) >> bits);
    }
    mpz_import(size_.get_mpz_t(), limbs_.size(), -1, sizeof(uint64_t), 0, 64 - bits, limbs_.data());
    return size_;
  }

 private:
  // In two's complement.
  [[nodiscard]] uint64_t limb_of(uint64_t team, uint64_t index) const {
    const uint64_t item = team * shape_.team + index / shape_.limbs;
    const uint64_t place =
        (item / shape_.group_size * shape_.limbs + index % shape_.limbs) * shape_.group_size +
        item % shape_.group_size;
    if (shape_.form != Shape::Form::doubles)
      return static_cast<uint64_t>(static_cast<int32_t>(digits_[place]));
    return static_cast<uint64_t>(
        std::llrint(std::bit_cast<double>(std::array{digits_[2 * place], digits_[2 * place + 1]})));
  }

  const Shape& shape_;
  std::span<const uint32_t> digits_;
  std::vector<uint64_t> limbs_;
  mpz_class size_;
};

// The number itself if the curves that met a factor met them all.
Integer divisor_from(const Integer& number, RegisterReader reader, Range teams) {
  const mpz_class n = to_gmp(number);
  mpz_class product = 1;
  for (uint64_t team = teams.first; team <= teams.last; ++team) {
    product *= reader.size_of(team);
    product %= n;
  }
  if (gcd(product, n) == 1) return 1;
  // Together they may have met all the factors.
  for (uint64_t team = teams.first; team <= teams.last; ++team) {
    const mpz_class divisor = gcd(reader.size_of(team), n);
    if (divisor != 1 && divisor != n) return from_gmp(divisor);
  }
  return number;
}

// The size of a team, and of a looped number, is an argument of the launch. So small ones run the same code.
bool finds_known_factor(opencl::Device& device, Shape shape, const opencl::Program& program) {
  if (shape.has_teams()) shape.team = 2;
  if (shape.form == Shape::Form::looped) shape.limbs = 11;
  // The curve of this seed meets this prime late in its second stage, so one wrong product would hide it.
  constexpr uint64_t kPrime = 1'106'909;
  const Integer odd = power(3, static_cast<unsigned>(shape.most_bits()));
  mpz_class other = to_gmp(odd >> (odd.bits() + 21 - shape.most_bits()));
  mpz_nextprime(other.get_mpz_t(), other.get_mpz_t());
  const Integer number = from_gmp(other) * kPrime;
  opencl::Usage usage;
  opencl::Queue queue(device, 16 * kMiB, usage);
  return DeviceCurves(queue, {shape, program}, 1).take_wave({&number, 1}, {1, 8}, 1).front() == kPrime;
}

}  // namespace

CurveProgram CurveProgram::build(opencl::Device& device, const WorkerSettings& settings,
                                 std::span<const Shape> shapes) {
  std::vector<opencl::Variant> variants;
  for (const Shape& shape : shapes) {
    variants.push_back({shape.defines(), shape.group_size, [&device, shape](const opencl::Program& built) {
                          return finds_known_factor(device, shape, built);
                        }});
  }
  const opencl::ChosenVariant chosen =
      opencl::first_working_variant(device, kernels::take_curve_steps::kFile, variants, settings.warn);
  const Shape& shape = shapes[chosen.index];
  return {shape, chosen.program,
          divide_up(device.compute_units() * kCurveItemsPerUnit.on(device.traits()), shape.team)};
}

CurveProgram CurveProgram::build(opencl::Device& device, const WorkerSettings& settings, size_t bits) {
  return build(device, settings, big_tests::shapes_for(device, bits, false));
}

std::vector<Integer> DeviceCurves::search(std::span<const Integer> numbers, Wave wave, uint64_t seed) {
  std::vector<Integer> divisors = take_wave(numbers, wave, seed);
  for (size_t index = 0; index < numbers.size(); ++index) {
    if (divisors[index] != numbers[index]) continue;
    // Other methods finish a number below 2^128.
    const std::optional<BigCurves::Find> found =
        is_big(numbers[index])
            ? BigCurves(numbers[index])
                  .try_stepwise(seed % kMostCurves, wave.first_bound, [&] { queue_.check_stop(); })
            : std::nullopt;
    divisors[index] = found ? found->divisor : 1;
  }
  return divisors;
}

std::vector<Integer> DeviceCurves::take_wave(std::span<const Integer> numbers, Wave wave, uint64_t seed) {
  const Shape& shape = program_.shape;
  // Kernels index buffers in 32 bits.
  const uint64_t bytes =
      std::min({queue_.memory_budget() / 8 * 7, queue_.device().found().largest_allocation, 4096 * kMiB});
  const uint64_t group_bytes =
      registers_for(wave.first_bound) * shape.group_size * shape.limbs * shape.limb_bytes();
  const uint64_t fitting = std::max<uint64_t>(bytes / group_bytes, 1) * (shape.group_size / shape.team);
  const uint64_t curves_each = even_piece(wave.curves, fitting);

  std::vector<Integer> divisors(numbers.size(), 1);
  for_each_piece({0, numbers.size() - 1}, even_piece(numbers.size(), fitting / curves_each), [&](Range some) {
    const std::span<Integer> found = std::span(divisors).subspan(some.first, width(some));
    for (uint64_t done = 0; done < wave.curves && std::ranges::count(found, 1) != 0; done += curves_each) {
      const Piece piece{numbers.subspan(some.first, width(some)),
                        {curves_each, wave.first_bound},
                        first_sigma_for(seed) + done * width(some)};
      find_divisors(piece, gather(piece), found);
    }
  });
  return divisors;
}

std::vector<uint32_t> DeviceCurves::gather(const Piece& piece) {
  const Shape& shape = program_.shape;
  const uint64_t count = piece.numbers.size();
  const uint64_t words = divide_up(shape.most_bits(), 64);
  std::vector<uint64_t> all_words(count * words);
  for (uint64_t i = 0; i < count; ++i) {
    const Integer& number = piece.numbers[i];
    ASSERT(number.word(0) % 2 == 1 && number.bits() > 64 && number.bits() <= shape.most_bits());
    std::ranges::copy(number.all_words(), &all_words[i * words]);
  }
  queue_.upload(numbers_, all_words);

  const uint64_t groups = divide_up(count * piece.wave.curves * shape.team, shape.group_size);
  const uint64_t register_size = groups * shape.group_size * shape.limbs;
  const uint64_t register_words = register_size * shape.limb_bytes() / sizeof(uint32_t);
  ASSERT((piece.first_sigma + groups * shape.group_size) >> SIGMA_BITS == 0);
  queue_.reserve(registers_, registers_for(piece.wave.first_bound) * register_words);
  // Fewer curves than fill the device take no less time, so they count as so many.
  const double step_cost =
      shape.square_cost() * static_cast<double>(std::max(count * piece.wave.curves, program_.curves_to_fill));
  const auto work_of = [&](uint64_t steps) {
    opencl::Work work =
        opencl::for_groups(groups, step_cost * static_cast<double>(steps) / static_cast<double>(groups));
    work.exact_group = shape.group_size;
    return work;
  };
  queue_.launch(work_of(1),
                kernels::start_curves{.first_sigma = piece.first_sigma,
                                      .team_size = shape.team,
                                      .limbs = shape.limbs,
                                      .registers = registers_,
                                      .register_size = register_size},
                program_.program);

  const opencl::LaunchPace& pace = queue_.device().pace(program_.program, kernels::take_curve_steps::kName);
  const auto take = [&](std::span<const uint64_t> steps) {
    queue_.upload(steps_, steps);
    walk({0, steps.size() - 1}, [&](Range rest) {
      const Range some = prefix(rest, std::max<uint64_t>(saturating_cast(pace.affordable() / step_cost), 1));
      queue_.launch(work_of(width(some)),
                    kernels::take_curve_steps{.numbers = numbers_,
                                              .words = words,
                                              .count = count,
                                              .curves_each = piece.wave.curves,
                                              .team_size = shape.team,
                                              .limbs = shape.limbs,
                                              .steps = steps_,
                                              .first_step = some.first,
                                              .last_step = some.last,
                                              .registers = registers_,
                                              .register_size = register_size},
                    program_.program);
      return some.last;
    });
  };
  write_product_steps(piece.wave.first_bound, take, [&] { queue_.check_stop(); });
  return queue_.download(registers_, register_words);
}

void DeviceCurves::find_divisors(const Piece& piece, std::span<const uint32_t> gathered,
                                 std::span<Integer> divisors) const {
  const uint64_t curves = piece.wave.curves;
  const uint64_t blocks_each = divide_up(curves, kCurvesInBlock);
  std::vector<Integer> by_block(divisors.size() * blocks_each);
  const uint64_t threads = std::min(threads_, divide_up(divisors.size() * curves, 4 * kCurvesInBlock));
  parallel_for(by_block.size(), threads, [&](uint64_t block) {
    const uint64_t index = block / blocks_each;
    const Range rest{index * curves + block % blocks_each * kCurvesInBlock, (index + 1) * curves - 1};
    by_block[block] =
        divisor_from(piece.numbers[index], {program_.shape, gathered}, prefix(rest, kCurvesInBlock));
  });
  for (uint64_t block = 0; block < by_block.size(); ++block) {
    Integer& divisor = divisors[block / blocks_each];
    if (divisor == 1 || (divisor == piece.numbers[block / blocks_each] && by_block[block] != 1))
      divisor = by_block[block];
  }
}

}  // namespace gpuprimes
