// The kernels' test of a word to base 2, against GMP. Any device takes both of its forms here.
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <random>

#include <CL/opencl.hpp>
#include <gtest/gtest.h>

#include "big_fixtures.hpp"
#include "core/gmp.hpp"
#include "opencl/kernel_source.hpp"

namespace gpuprimes::test::half_powers {
namespace {

constexpr uint64_t kFirstCramped = kMax64 / 9;

// Each case is a modulus and a power, and becomes a verdict, a square and the power's plain value.
constexpr const char* kCalculator = R"(
__kernel void calculate(__global long* words) {
  words += 3 * get_global_id(0);
  const Ring ring = make_ring(words[0]);
  const long power = words[1];
  words[0] = passes_base_two(ring.modulus);
  words[1] = signed_square(ring, power);
  words[2] = plain_power(ring, power);
})";

mpz_class from_signed(int64_t n) { return mpz_class(std::to_string(n)); }

bool is_strong_to_base_two(const mpz_class& n) {
  mpz_class odd_part = n - 1;
  mp_bitcnt_t twos = mpz_scan1(odd_part.get_mpz_t(), 0);
  odd_part >>= twos;
  mpz_class power = 2;
  mpz_powm(power.get_mpz_t(), power.get_mpz_t(), odd_part.get_mpz_t(), n.get_mpz_t());
  if (power == 1) return true;
  for (; twos > 1 && power != n - 1; --twos) power = power * power % n;
  return power == n - 1;
}

std::vector<uint64_t> moduli_to_try(std::mt19937_64& random) {
  std::vector<uint64_t> moduli{3'825'123'056'546'413'051, 341'550'071'728'321, 156'502'671'571'374'761};
  for (uint64_t n = 3; n < 5000; n += 2)
    moduli.insert(moduli.end(), {n, kFirstCramped - 2500 + n + 1 - kFirstCramped % 2});
  // Few bits above many twos, and halves of the largest size.
  for (unsigned twos = 1; twos < 62; ++twos) {
    for (uint64_t odd = 1; odd < 130 && odd >> (64 - twos) == 0; odd += 2)
      moduli.insert(moduli.end(), {(odd << twos) + 1, std::max<uint64_t>((odd << twos) - 1, 3)});
  }
  for (size_t count = full_size() ? 500'000 : 20'000; count != 0; --count) {
    mpz_class n = to_gmp(Integer(random() % kFirstCramped >> random() % 3 * (random() % 25) | 3U));
    if (count % 2 == 0) mpz_nextprime(n.get_mpz_t(), n.get_mpz_t());
    const uint64_t word = from_gmp(n).word(0);
    moduli.push_back(count % 7 == 0 ? (word >> 32U << 32U) + (1U << 31U) + 1 - count % 2 * 2 : word);
  }
  for (uint64_t& n : moduli) n |= 1U;
  return moduli;
}

TEST(HalfPowers, AreExactAtTheirBounds) {
  std::mt19937_64 random(std::stoul(setting("GPUPRIMES_SEED", "1")));
  const std::vector<uint64_t> moduli = moduli_to_try(random);
  std::vector<int64_t> given;
  for (const uint64_t n : moduli) {
    const uint64_t most = std::min(n, kFirstCramped) / 5 * 8;
    uint64_t size = most - random() % (most / 2 + 1) * (random() % 2);
    if (size > kMax32 && random() % 2 == 0) size = (size >> 32U << 32U) - (1U << 31U) - random() % 2;
    const int64_t power =
        random() % 16 == 0 ? int64_t{1} << 61U : static_cast<int64_t>(size) * (random() % 2 == 0 ? 1 : -1);
    given.insert(given.end(), {static_cast<int64_t>(n), power, 0});
  }
  const cl::Context& context = device().context();
  cl::CommandQueue queue(context, *device().found().handle);
  for (const char* options : {"-w -DSHORT_MULTIPLIER=0", "-w -DSHORT_MULTIPLIER=1"}) {
    const cl::Program program(context, opencl::kernel_source("common/primality.cl") + kCalculator);
    program.build(options);
    std::vector<int64_t> found = given;
    const cl::Buffer words(queue, found.begin(), found.end(), false);
    cl::KernelFunctor<cl::Buffer>(program, "calculate")(cl::EnqueueArgs(queue, moduli.size()), words);
    cl::copy(queue, words, found.begin(), found.end());

    for (size_t i = 0; i < moduli.size(); ++i) {
      const mpz_class n = to_gmp(moduli[i]);
      ASSERT_EQ(found[3 * i] != 0, is_strong_to_base_two(n)) << moduli[i] << options;
      if (moduli[i] >= kFirstCramped) continue;
      const mpz_class x = from_signed(given[3 * i + 1]);
      for (const auto& [result, dividend] :
           {std::pair(found[3 * i + 1], mpz_class(x * x)), std::pair(found[3 * i + 2], x)}) {
        const mpz_class excess = (from_signed(result) << 64U) - dividend;
        ASSERT_TRUE(excess % n == 0 && abs(excess) <= n * (two_to(63) + two_to(32)))
            << x.get_str() << " modulo " << moduli[i] << options;
      }
    }
  }
}

}  // namespace
}  // namespace gpuprimes::test::half_powers
