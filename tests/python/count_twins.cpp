// The C++ side of test_checkpoints.py: count_twins words|integers LAST CHECKPOINT [halfway].
// It prints where it resumed and the count, unless it is to stop halfway.
#include <iostream>
#include <string>
#include <vector>

#include "gpuprimes/gpuprimes.hpp"

int main(int count, char** words) {
  using namespace gpuprimes;
  const std::vector<std::string> arguments(words + 1, words + count);
  const Integer last(arguments.at(1));
  Checkpoint checkpoint(arguments.at(2));
  const auto go_on = [&](const Progress& progress) {
    return arguments.size() == 3 || progress.done < progress.total / 2;
  };
  Engine engine({.device = "host", .threads = 1, .on_progress = go_on, .checkpoint = &checkpoint});
  try {
    const Integer twins = arguments[0] == "words" ? engine.count({0, last.to_word()}, {.tuplets = 2})
                                                  : engine.count({0, last}, {.tuplets = 2});
    std::cout << engine.last_run().resumed_at.value().position.value() << ' ' << twins << '\n';
    checkpoint.remove();
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::cancelled) throw;
  }
}
