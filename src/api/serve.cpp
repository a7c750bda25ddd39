#include "api/remote_task.hpp"
#include "runtime/cluster/peer.hpp"
#include "scan/scan_task.hpp"
#include "summatory/prime_count.hpp"

namespace gpuprimes {
namespace {

struct TaskMaker {
  uint64_t threads;
  std::unique_ptr<Task> operator()(const Question& question) const { return make_scan_task(question); }
  std::unique_ptr<Task> operator()(const gourdon::TermName& name) const { return make_term(name, threads); }
  std::unique_ptr<Task> operator()(const PseudoprimeSearch& search) const {
    return make_pseudoprime_task(search);
  }
  std::unique_ptr<Task> operator()(const GapJumps& jumps) const { return make_jump_task(jumps); }
};

}  // namespace

void serve(Cluster& cluster) {
  serve_as_peer(cluster, [](std::span<const uint64_t> words, uint64_t threads) {
    RemoteTask task;
    return from_words(words, task) ? std::visit(TaskMaker{threads}, task) : nullptr;
  });
}

}  // namespace gpuprimes
