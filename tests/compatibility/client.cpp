// A user's program as written for release 1.0: it calls all of that release's API, and prints the layout
// of each type that crosses into the library. It never changes.
#include <array>
#include <cstddef>
#include <cstdlib>
#include <iostream>

#include "gpuprimes/gpuprimes.h"
#include "gpuprimes/gpuprimes.hpp"

#define EXPECT(condition) expect(condition, #condition)
#define SHOW_LAYOUT(Type, last) \
  std::cout << #Type << ' ' << sizeof(Type) << ' ' << offsetof(Type, last) << '\n'

namespace {

using namespace gpuprimes;
using Numbers = std::vector<std::uint64_t>;

void expect(bool holds, const char* condition) {
  if (holds) return;
  std::cerr << "not so: " << condition << '\n';
  std::exit(EXIT_FAILURE);
}

void show_layouts() {
  SHOW_LAYOUT(Range, last);
  SHOW_LAYOUT(Uint128, high);
  SHOW_LAYOUT(Filter, residue_class);
  SHOW_LAYOUT(Table, modulus);
  SHOW_LAYOUT(TableRow, value);
  SHOW_LAYOUT(Gap, upper);
  SHOW_LAYOUT(GapCount, first_lower);
  SHOW_LAYOUT(Factorizations, starts);
  SHOW_LAYOUT(Progress, unit);
  SHOW_LAYOUT(Options, cluster);
  SHOW_LAYOUT(Timings, output);
  SHOW_LAYOUT(RunInfo, device_memory_bytes);
  SHOW_LAYOUT(DeviceInfo, compiler_available);
  SHOW_LAYOUT(PlatformInfo, devices);
  SHOW_LAYOUT(SystemInfo, advice);
  SHOW_LAYOUT(SelfTestResult, failure);
  SHOW_LAYOUT(TuningResult, tuned_seconds);
  SHOW_LAYOUT(Checkpoint::Output, restore);
  SHOW_LAYOUT(gpuprimes_device, usable);
  std::cout << sizeof(Engine) << ' ' << sizeof(PrimeStream) << ' ' << sizeof(Checkpoint) << ' '
            << sizeof(Error) << '\n';
}

template <typename Call>
bool fails_with(ErrorKind kind, const Call& call) {
  try {
    call();
  } catch (const Error& error) {
    return error.kind() == kind;
  }
  return false;
}

void ask_about_ranges() {
  Engine moved({.device = "host", .algorithm = Algorithm::sieve, .threads = 2, .verify = true});
  Engine engine = std::move(moved);
  EXPECT(engine.count({0, 100}) == 25);
  EXPECT(engine.last_run().found == 25 && engine.last_run().devices == std::vector<std::string>{"host"});
  EXPECT(to_string(engine.last_run().algorithm) == "sieve" && engine.last_run().seconds.compute > 0);
  EXPECT(engine.count({0, 100}, {.tuplets = 2}) == 8);
  EXPECT(engine.primes({0, 20}, {.pattern = {0, 4}}, 2) == Numbers({3, 7, 7, 11}));
  EXPECT(to_string(engine.sum({0, 30}, {.residue_class = ResidueClass{4, 1}})) == "64");

  std::vector<TableRow> rows;
  engine.tabulate({0, 20}, {}, {.sums = true, .every = 10},
                  [&](std::span<const TableRow> more) { rows.insert(rows.end(), more.begin(), more.end()); });
  EXPECT(rows == std::vector<TableRow>({{10, 0, {17, 0}}, {20, 0, {77, 0}}}));
  std::string text;
  engine.list_text({0, 6}, [&](std::string_view lines) { text += lines; });
  engine.list({7, 7}, [&](std::span<const std::uint64_t> primes) { text += std::to_string(primes[0]); });
  engine.gaps({0, 100}, 8, [&](std::span<const Gap> gaps) { text += " " + std::to_string(gaps[0].lower); });
  EXPECT(text == "2\n3\n5\n7 89");
  EXPECT(engine.record_gaps({0, 100}).back() == Gap({89, 97}));
  EXPECT(engine.gap_histogram({0, 100}).at(1) == GapCount({2, 8, 3}));
  EXPECT(engine.nth(2, 10) == 13 && engine.next(13) == 17 && engine.prev(13) == 11 && !engine.prev(2));
  EXPECT(fails_with(ErrorKind::invalid_argument, [&] { return engine.count({2, 1}); }));

  std::uint64_t total = 0;
  for (const std::uint64_t prime : PrimeStream(Range{0, 10})) total += prime;
  EXPECT(total == 17 && *PrimeStream(90).begin() == 97);
}

void ask_about_numbers() {
  Engine engine({.device = "host"});
  const Numbers numbers = {12, 13};
  std::vector<std::uint8_t> verdicts;
  engine.is_prime(numbers, verdicts);
  EXPECT(verdicts == engine.is_prime(numbers) && verdicts == std::vector<std::uint8_t>({0, 1}));
  Factorizations result;
  engine.factor(numbers, result);
  EXPECT(result.factors == Numbers({2, 2, 3, 13}) && engine.factor(numbers)[1].front() == 13);
}

void cancel_and_resume() {
  Numbers restored;
  Checkpoint checkpoint("client.checkpoint", 0,
                        {"mine", [] { return Numbers{42}; },
                         [&](std::span<const std::uint64_t> saved) { restored.push_back(saved[0]); }});
  Options options{.device = "host", .algorithm = Algorithm::sieve, .threads = 1, .checkpoint = &checkpoint};
  options.on_progress = [](const Progress& progress) { return progress.unit != "numbers"; };
  EXPECT(fails_with(ErrorKind::cancelled, [&] { return Engine(options).count({0, 1'000'000'000}); }));
  options.on_progress = nullptr;
  EXPECT(Engine(options).count({0, 1'000'000'000}) == 50'847'534 && restored == Numbers{42});
  checkpoint.remove();
}

class Alone final : public Cluster {
 public:
  [[nodiscard]] std::size_t peers() const override { return 0; }
  [[nodiscard]] std::size_t place_on_node() const override { return 0; }
  [[nodiscard]] std::size_t processes_on_node() const override { return 1; }
  void send(std::size_t /*peer*/, std::vector<std::byte> /*message*/) override { ++sent; }
  std::vector<std::byte> receive(std::size_t /*peer*/) override {
    ++received;
    return {};
  }
  int sent = 0;
  int received = 0;
};

void use_the_rest() {
  Alone cluster;
  serve(cluster);
  EXPECT(cluster.received == 1 && cluster.sent == 0);
  EXPECT(Engine({.device = "host", .cluster = &cluster}).count({0, 100}) == 25);
  const SystemInfo system = system_info();
  EXPECT(system.cpu && !system.platforms.at(0).devices.at(0).name.empty());
  EXPECT(fails_with(ErrorKind::invalid_argument, [] { return selftest({.device = "host"}); }));
  EXPECT(fails_with(ErrorKind::device_missing, [] { return tune({.device = "no such device"}); }));
  EXPECT(std::string_view(version()).starts_with("1.") && std::string(gpuprimes_version()) == version());
}

void use_the_c_api() {
  gpuprimes_engine* engine = gpuprimes_create();
  EXPECT(gpuprimes_set_device(engine, "host") == GPUPRIMES_OK);
  EXPECT(gpuprimes_set_algorithm(engine, "guess") == GPUPRIMES_INVALID_ARGUMENT);
  EXPECT(std::string(gpuprimes_message(engine)).find("guess") != std::string::npos);
  EXPECT(gpuprimes_set_threads(engine, 2) == GPUPRIMES_OK && gpuprimes_set_verify(engine, 1) == GPUPRIMES_OK);
  EXPECT(gpuprimes_set_progress(engine, nullptr, nullptr) == GPUPRIMES_OK);
  gpuprimes_device device;
  std::size_t count = 0;
  EXPECT(gpuprimes_devices(engine, &device, 1, &count) == GPUPRIMES_OK && count > 0 && device.usable == 1);
  std::array<std::uint64_t, 4> words{};
  EXPECT(gpuprimes_count(engine, 0, 100, words.data()) == GPUPRIMES_OK && words[0] == 25);
  EXPECT(gpuprimes_nth(engine, 1, UINT64_MAX, words.data()) == GPUPRIMES_NOT_FOUND);
  EXPECT(gpuprimes_primes(engine, 0, 100, words.data(), 4, &count) == GPUPRIMES_OK && words[3] == 7);
  const gpuprimes_receiver cancel = [](const std::uint64_t*, std::size_t, void*) { return 0; };
  EXPECT(gpuprimes_list(engine, 0, 100, cancel, nullptr) == GPUPRIMES_CANCELLED);
  const std::uint64_t number = 35;
  std::uint8_t flag = 1;
  EXPECT(gpuprimes_is_prime(engine, &number, 1, &flag) == GPUPRIMES_OK && flag == 0);
  std::array<std::size_t, 2> starts{};
  EXPECT(gpuprimes_factor(engine, &number, 1, words.data(), 4, starts.data()) == GPUPRIMES_OK);
  EXPECT(starts[1] == 2 && words[0] == 5 && words[1] == 7);
  gpuprimes_destroy(engine);
}

}  // namespace

int main() {
  show_layouts();
  ask_about_ranges();
  ask_about_numbers();
  cancel_and_resume();
  use_the_rest();
  use_the_c_api();
}
