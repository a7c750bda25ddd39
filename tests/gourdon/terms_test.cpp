// Each term against its definition, computed the slow way, for seeded random x, y and z.
#include <numeric>

#include <primecount.hpp>

#include "device/fixtures.hpp"
#include "math/roots.hpp"
#include "runtime/lane_set.hpp"
#include "runtime/session.hpp"
#include "summatory/phi0.hpp"
#include "summatory/prime_count.hpp"
#include "summatory/sigma.hpp"
#include "summatory/term_ac.hpp"
#include "summatory/term_b.hpp"
#include "summatory/term_d.hpp"

namespace gpuprimes::gourdon {
namespace {

using test::Numbers;

struct Terms {
  uint64_t a_and_c = 0;
  uint64_t b = 0;
  uint64_t d = 0;
  uint64_t phi0 = 0;
  uint64_t sigma = 0;
};

class Definitions {
 public:
  explicit Definitions(const Parameters& parameters)
      : p_(parameters),
        primes_(test::oracle_primes({0, p_.x / p_.y})),
        least_(p_.z + 1, kMax64),
        mu_(p_.z + 1, 1) {
    for (const uint64_t p : primes_) {
      for (uint64_t m = p; m <= p_.z; m += p) {
        least_[m] = std::min(least_[m], p);
        mu_[m] = p > p_.y || m / p % p == 0 ? 0 : 0 - mu_[m];
      }
    }
  }

  [[nodiscard]] Terms terms() const {
    Terms terms;
    add_leaves_with_small_primes(terms);
    for (const uint64_t p : primes_) {
      if (p > p_.y && p <= p_.x / p) terms.b += pi(p_.x / p);
      for (size_t i = pi(p); p > p_.x_star && i < primes_.size() && primes_[i] * primes_[i] <= p_.x / p;
           ++i) {
        const uint64_t n = p_.x / p / primes_[i];
        terms.a_and_c += (n < p_.y ? 2 : 1) * pi(n);
      }
    }
    for (uint64_t m = 1; m <= p_.z; ++m) {
      if (mu_[m] == 0 || least_[m] <= primes_[p_.k - 1]) continue;
      terms.phi0 += mu_[m] * legendre_phi(p_.x / m, p_.k);
    }
    terms.sigma = sigma();
    return terms;
  }

 private:
  [[nodiscard]] uint64_t pi(uint64_t n) const {
    return static_cast<uint64_t>(std::ranges::upper_bound(primes_, n) - primes_.begin());
  }

  // The seven sums as docs/gourdon.md states them.
  [[nodiscard]] uint64_t sigma() const {
    const auto count = [&](uint64_t n) { return static_cast<int64_t>(pi(n)); };
    const int64_t a = count(p_.y);
    const int64_t b = count(integer_root(p_.x, 3));
    const int64_t c = count(square_root(p_.x / p_.y));
    const int64_t d = count(p_.x_star);
    const int64_t r = count(square_root(p_.x));
    int64_t sum = a - 1 + r * (r - 1) / 2 - a * (a - 1) / 2 + (a - b) * (a - b - 1) / 2 +
                  a * (b - c - c * (c - 3) / 2 + d * (d - 3) / 2) + b * (b - 1) * (2 * b - 1) / 6 - b -
                  d * (d - 1) * (2 * d - 1) / 6 + d;
    for (const uint64_t p : primes_) {
      if (p <= p_.x_star || p > integer_root(p_.x, 3)) continue;
      sum += p <= square_root(p_.x / p_.y) ? a * count(p_.x / (p * p_.y)) : count(p_.x / (p * p));
      sum -= count(square_root(p_.x / p)) * count(square_root(p_.x / p));
    }
    return static_cast<uint64_t>(sum);
  }

  [[nodiscard]] uint64_t legendre_phi(uint64_t n, uint64_t b) const {
    return b == 0 ? n : legendre_phi(n, b - 1) - legendre_phi(n / primes_[b - 1], b - 1);
  }

  void add_leaves_with_small_primes(Terms& terms) const {
    Numbers survivors(p_.x / p_.z);
    std::iota(survivors.begin(), survivors.end(), 1);
    for (uint64_t b = 1; b <= pi(p_.x_star); ++b) {
      const uint64_t p = primes_[b - 1];
      for (uint64_t m = p_.z / p + 1; b > p_.k && m <= p_.z; ++m) {
        if (least_[m] <= p) continue;
        const uint64_t n = p_.x / p / m;
        const uint64_t phi =
            static_cast<uint64_t>(std::ranges::upper_bound(survivors, n) - survivors.begin());
        (n >= p * p ? terms.d : terms.a_and_c) -= mu_[m] * phi;
      }
      std::erase_if(survivors, [&](uint64_t n) { return n % p == 0; });
    }
  }

  Parameters p_;
  Numbers primes_;
  Numbers least_;
  Numbers mu_;  // modulo 2^64, and 0 for numbers with a factor above y
};

struct Case {
  std::shared_ptr<const Tables> tables;
  Terms expected;
};

const std::vector<Case>& cases() {
  static const std::vector<Case> all = [] {
    // The values that `primecount 1e12 --status` prints, in version 8.4.
    std::vector<Case> made{{Tables::build({1'000'000'000'000, 50'000, 70'850}, 2),
                            {12040548047, 17133805730, 31086082801, 10073346812, 1541740088}}};
    std::mt19937_64 random(6);
    for (unsigned i = 0; i < 72; ++i) {
      const uint64_t x = kSmallestX + (random() >> (31 + i % 24));
      // From the smallest that are allowed to beyond the largest.
      const uint64_t y = integer_root(x, 3) + (random() % square_root(x) >> random() % 12);
      const Parameters parameters(x, y, y + (random() % square_root(x) >> random() % 12));
      made.push_back({Tables::build(parameters, 1 + i % 3), Definitions(parameters).terms()});
    }
    return made;
  }();
  return all;
}

std::string describe(const Parameters& parameters) {
  return testing::PrintToString(Numbers{parameters.x, parameters.y, parameters.z});
}

std::shared_ptr<Worker> first_worker(Session& session, const Task& task) {
  Route route{session.place(), Algorithm::gourdon};
  return make_lanes(session, task, route, false).lanes.front().worker;
}

// Cuts the term at random places, and passes it through its name and its consumer through saving on the way.
uint64_t sum_in_pieces(const Term& term, Session& session, std::mt19937_64& random) {
  const std::unique_ptr<Task> task = make_term(term.name(), 1);
  const std::shared_ptr<Worker> worker = first_worker(session, *task);
  LeafSum sum(term.sieves());
  uint64_t next = task->positions().first;
  const auto accept = [&](const Part& part) {
    EXPECT_EQ(part.range.first, next);
    next = part.range.last + 1;
    LeafSum resumed(term.sieves());
    resumed.restore(sum.save());
    resumed.accept(part);
    sum = resumed;
  };
  walk(task->positions(), [&](Range rest) {
    const Range chunk = prefix(rest, 1 + (random() % (16 * rest.first) >> random() % 3));
    worker->compute(chunk, {accept, [] {}});
    return chunk.last;
  });
  EXPECT_EQ(next, task->positions().last + 1);
  return sum.total().sum;
}

template <typename MakeTerm>
void check_term(uint64_t Terms::*value, const MakeTerm& make_term) {
  std::mt19937_64 random(7);
  for (const Options& options :
       {test::options_for(Algorithm::gourdon), test::cramped_options(Algorithm::gourdon)}) {
    Session session(options);
    for (const Case& one : cases()) {
      ASSERT_EQ(sum_in_pieces(make_term(one.tables), session, random), one.expected.*value)
          << describe(one.tables->parameters);
    }
  }
}

TEST(Term, AAndC) {
  check_term(&Terms::a_and_c, [](const std::shared_ptr<const Tables>& tables) { return TermAC(tables); });
}

TEST(Term, B) {
  check_term(&Terms::b,
             [](const std::shared_ptr<const Tables>& tables) { return TermB(tables->parameters); });
}

TEST(Term, D) {
  check_term(&Terms::d, [](const std::shared_ptr<const Tables>& tables) { return TermD(tables); });
}

TEST(Term, Phi0) {
  for (const Case& one : cases())
    ASSERT_EQ(phi0(*one.tables, 2), one.expected.phi0) << describe(one.tables->parameters);
}

TEST(Term, Sigma) {
  for (const Case& one : cases()) {
    const uint64_t primes_to_root = primesieve::count_primes(0, square_root(one.tables->parameters.x));
    ASSERT_EQ(sigma(*one.tables, primes_to_root), one.expected.sigma) << describe(one.tables->parameters);
  }
}

TEST(Term, TheDefinitionsAddUpToPi) {
  for (const Case& one : cases()) {
    const Terms& terms = one.expected;
    ASSERT_EQ(terms.a_and_c - terms.b + terms.d + terms.phi0 + terms.sigma,
              static_cast<uint64_t>(primecount::pi(static_cast<int64_t>(one.tables->parameters.x))));
  }
}

// A whole count takes minutes there, but every limit of the kernels is met in single windows.
TEST(Term, WindowsAtTheLargestXAgreeWithTheHost) {
  if (test::on_host()) GTEST_SKIP() << "it compares a device with the host";
  const Parameters parameters = Parameters::choose(kMax64, kMax64);
  const std::shared_ptr<const Tables> tables = Tables::build(parameters, 2);
  Session session(test::options_for(Algorithm::gourdon));
  const auto compare = [&](const Term& term, const Numbers& starts) {
    const std::shared_ptr<Worker> worker = first_worker(session, term);
    uint64_t sums = 0;
    for (const uint64_t start : starts) {
      const Range window = prefix({start, term.positions().last}, 20'000);
      LeafSum on_device(term.sieves());
      worker->compute(window, {[&](const Part& part) { on_device.accept(part); }, [] {}});
      Workbench bench;
      Stretch on_host = term.compute_on_host(window, bench, [] {});
      on_host.sieves.resize(term.sieves());
      EXPECT_TRUE(on_device.save() == to_words(on_host)) << "from " << start;
      sums |= on_host.sum;
    }
    EXPECT_NE(sums, 0U) << "no window had a leaf";
  };
  compare(TermB(parameters), {kMax32 - 5000, 30 * kMax32, kMax64 / (parameters.y + 1) - 19'000});
  compare(TermAC(tables), {parameters.y - 10'000, kMax32 / 3, kMax32 - 19'000});
  const TermD d(tables);
  compare(d, {d.first_leaf(), kMax32 - 10'000, d.positions().last - 19'000});
}

TEST(Term, ImpossiblePartsAreRefused) {
  LeafSum sum(1);
  for (const Numbers& words : {Numbers{}, Numbers{0, 0}, Numbers{0, 0, 0, 0, 0}, Numbers{0, 0, 11}}) {
    EXPECT_THROW(sum.accept({{1, 10}, 0, PayloadOf(words).as<std::byte>()}), WrongResult);
  }
  test::expect_error(ErrorKind::invalid_argument, "checkpoint", [&] { sum.restore(Numbers{0}); });
}

TEST(Parameters, TheAlternativeChangesBothAndMemoryBoundsThem) {
  for (uint64_t x = kSmallestX; x != kMax64; x = saturating_add(x, x / 50)) {
    for (const uint64_t memory : {16 * kMiB, kMax64}) {
      const Parameters usual = Parameters::choose(x, memory);
      const Parameters other = usual.alternative();
      ASSERT_TRUE(other.y != usual.y && other.z != usual.z) << describe(usual);
      ASSERT_LE(std::max(usual.z, other.z), memory / 3) << describe(usual);
    }
  }
}

}  // namespace
}  // namespace gpuprimes::gourdon
