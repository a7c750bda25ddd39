// An engine that is asked many short questions must not race its GPU in each of them.
#include "runtime/host_race.hpp"

#include "fixtures.hpp"
#include "os/machine.hpp"

namespace gpuprimes::test {
namespace {

// The host never gets anywhere with it.
class CountsItsRaces final : public Task {
 public:
  [[nodiscard]] Range positions() const override { return {0, 999}; }
  [[nodiscard]] std::unique_ptr<Worker> host_worker(const WorkerSettings& /*settings*/) const override {
    ++races;
    return std::make_unique<HostWorker>(always({1000}), [](Range /*chunk*/, const PartSink& sink) {
      for (;; os::nap(1e-3)) sink.check_stop();
    });
  }
  [[nodiscard]] std::unique_ptr<Worker> device_worker(opencl::Device& /*device*/,
                                                      const WorkerSettings& /*settings*/) const override {
    return nullptr;
  }

  mutable int races = 0;
};

// Each question ends at once, though the warmed-up device has seemed slow in it.
int races_in_short_questions(double host_seconds, double race_seconds_before) {
  Session session({.device = device_under_test()});
  Route route{session.place()};
  route.placement.automatic = {.host_seconds = host_seconds};
  session.track_record().probation(route.placement.devices.at(0)->found(),
                                   route.placement.automatic->kind()) = {.gpu_seconds = 10,
                                                                         .race_seconds = race_seconds_before};
  const CountsItsRaces task;
  for (int question = 0; question < 10; ++question) {
    HostRace race(session, task, route, task.positions(), false);
    os::nap(1e-3);
    EXPECT_FALSE(race.host_has_won(task.positions(), {.at_most = 1, .measured = false}));
  }
  return task.races;
}

// A busy machine can make the odd question long.
TEST(HostRace, ShortQuestionsAreNotRacedForEver) {
  if (device_under_test() == "host") GTEST_SKIP();
  EXPECT_LE(races_in_short_questions(10, 0), 3);
  EXPECT_GE(races_in_short_questions(1e-3, 0), 5);
  EXPECT_LE(races_in_short_questions(1e-3, 1), 3);
}

}  // namespace
}  // namespace gpuprimes::test
