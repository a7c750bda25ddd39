// A whole count takes hours or days at these sizes, but every limit of the code is met in single windows.
#include "gourdon/definitions.hpp"
#include "gourdon/samples.hpp"
#include "gourdon/terms/sigma.hpp"
#include "os/machine.hpp"

namespace gpuprimes::gourdon {
namespace {

class Windows {
 public:
  explicit Windows(const Parameters& parameters)
      : parameters_(parameters),
        definitions_(parameters),
        tables_(std::make_shared<SharedTables>(parameters, session_.host_threads())) {}

  /// The host's engine and the device each give the definition's sum, and the same subtotal.
  void check(TermKind kind, const std::vector<Range>& windows) {
    const std::unique_ptr<Term> term = make_term(kind, tables_);
    const std::shared_ptr<Worker> on_device = first_worker(session_, *term);
    const std::shared_ptr<Worker> on_host = term->host_worker({});
    for (const Range window : windows) {
      SCOPED_TRACE(describe(parameters_) + " from " + std::to_string(window.first));
      ASSERT_TRUE(encloses(term->positions(), window));
      const Values expected = definitions_.term(kind, window);
      EXPECT_TRUE(expected.front() != 0) << "the window has no leaf";
      std::vector<Words> subtotals;
      for (const std::shared_ptr<Worker>& worker : {on_host, on_device}) {
        const TermTotal total = total_of(*term, [&](Consumer& consumer) {
          worker->compute(window, {[&](const Part& part) { consumer.accept(part); }, [] {}});
          subtotals.push_back(consumer.save());
        });
        EXPECT_TRUE(total.sums == expected) << (worker == on_host ? "host" : "device");
      }
      EXPECT_TRUE(subtotals.front() == subtotals.back());
    }
  }

  /// Each term where its p, its m and its n are largest, and where its leaves are dense.
  void check_all() {
    const Parameters& p = parameters_;
    const auto around = [&](u128 product) {
      const uint64_t n = low_half(p.x / product);
      // The definitions look at each m.
      const uint64_t reach = std::clamp<uint64_t>(saturating_u64(50'000 * u128{n} / product), 40, 1000);
      return Range{n - reach, n + reach};
    };
    const auto prime_above = [](uint64_t n) { return test::oracle_primes({n + 1, n + 1000}).front(); };
    check(TermKind::b, {around(p.root), around(prime_above(p.root / 30)), around(prime_above(p.y + 1000))});

    const uint64_t largest_m = prime_above(p.y - 1000);
    const uint64_t easy_p = prime_above(p.fourth_root / 2);
    check(TermKind::a_and_c, {around(u128{easy_p} * largest_m),
                              around(u128{prime_above(p.x_star)} * prime_above(p.x_star + 1000)),
                              around(u128{prime_above(p.x_star)} * prime_above(4 * p.x_star))});

    // The last has the smallest step and a product of two primes near z.
    const uint64_t factor = prime_above(square_root(p.z) - 500);
    check(TermKind::d, {around(u128{prime_above(p.fourth_root / 2)} * prime_above(p.fourth_root)),
                        around(u128{prime_above(square_root(p.z) / 2)} * largest_m),
                        around(u128{29} * factor * prime_above(factor))});
  }

 private:
  Session session_{test::options_for(Algorithm::gourdon)};
  Parameters parameters_;
  Definitions definitions_;
  std::shared_ptr<SharedTables> tables_;
};

class LargeX : public testing::Test {
 protected:
  void SetUp() override {
    if (test::on_host()) GTEST_SKIP() << "it checks the host beside a device";
  }
};

// Just above 2^64; then with more than 8191 steps, and an x / p beyond 2^64.
TEST_F(LargeX, WithTheUsualTables) {
  for (const u128 x : {u128{kMax64} + 12345, 5 * ten_to(20)})
    Windows(Parameters::choose(x, {}, false, {})).check_all();
}

// Any device with doubles takes these leaves in them, however slow they are.
TEST_F(LargeX, EasyLeavesInDoubles) {
  Session session(test::options_for(Algorithm::gourdon));
  opencl::FoundDevice found = session.place().devices.front()->found();
  found.traits.fast_doubles = true;
  opencl::Device with_doubles(found, "the device");
  for (const u128 x : {ten_to(11) + 3, ten_to(15) - 1, 5 * ten_to(20)}) {
    const Parameters parameters = Parameters::choose(x, {}, true, {});
    const std::unique_ptr<Term> term =
        make_term(TermKind::a_and_c, std::make_shared<SharedTables>(parameters, 2));
    const std::unique_ptr<Worker> on_device =
        term->device_worker(with_doubles, {.algorithm = Algorithm::gourdon, .memory_budget = 256 * kMiB});
    const std::unique_ptr<Worker> on_host = term->host_worker({});
    for (uint64_t first = parameters.cube_root; first < parameters.root; first *= 7) {
      const Range window = prefix({first, parameters.root}, std::min(2 * first, first / 400 + 100'000));
      const auto sums_by = [&](Worker& worker) {
        return total_of(*term,
                        [&](Consumer& consumer) {
                          worker.compute(window, {[&](const Part& part) { consumer.accept(part); }, [] {}});
                        })
            .sums;
      };
      EXPECT_TRUE(sums_by(*on_device) == sums_by(*on_host)) << describe(parameters) << " from " << first;
    }
  }
}

TEST_F(LargeX, WithWeights) {
  for (const Weight weight : {Weight{.sums = true}, Weight{false, 12, true}, Weight{true, 7, false, 3}})
    Windows({ten_to(22), 200'000'000, 0, weight}).check_all();
}

// With y and z beyond 2^32, least factors beyond 2^16, and positions beyond 2^50.
TEST_F(LargeX, AtTheLimit) {
  const Parameters parameters(ten_to(27), 4'300'000'000, 4'400'000'000);
  Session session(test::options_for(Algorithm::gourdon));
  const opencl::Device& device = *session.place().devices.front();
  if (!parameters.fits({std::min(os::memory_bytes() / 3, session.memory_budget(device) / 2),
                        device.found().largest_allocation}))
    GTEST_SKIP() << "the tables do not fit";
  Windows(parameters).check_all();
}

TEST_F(LargeX, WithTheLargestTables) {
  if (!full_size()) GTEST_SKIP() << "set GPUPRIMES_FULL_SIZE=1";
  for (const unsigned exponent : {24U, 27U})
    Windows(Parameters::choose(ten_to(exponent), {}, true, {})).check_all();
}

TEST(Sigma, BeyondWhereItsSumsWrap) {
  const Parameters parameters(ten_to(23), 120'000'000, 0);
  Milestones milestones;
  const Tables tables = Tables::build(parameters, 2, milestones);
  constexpr uint64_t kPrimesToRoot = 12'000'000'001;  // any value will do
  EXPECT_EQ(sigma(tables, kPrimesToRoot, milestones), Definitions(parameters).plain_sigma(kPrimesToRoot));
}

}  // namespace
}  // namespace gpuprimes::gourdon
