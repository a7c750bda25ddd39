#include "gourdon/tables/shared_tables.hpp"

namespace gpuprimes::gourdon {

SharedTables::SharedTables(const Parameters& parameters, uint64_t threads)
    : parameters_(parameters),
      on_host_(has_small_tables(parameters), [this, threads](Milestones& milestones) {
        return Tables::build(parameters_, threads, milestones);
      }) {}

SharedTables::SharedTables(const Parameters& parameters, std::shared_ptr<SharedTables> original)
    : parameters_(parameters), original_(std::move(original)), on_host_(true, [this](Milestones& milestones) {
        Tables tables = original_->on_host_unless([&] { milestones.pass(); });
        tables.parameters = parameters_;
        return tables;
      }) {
  ASSERT(parameters.y == original_->parameters().y && parameters.z == original_->parameters().z);
}

DeviceTables SharedTables::on_device(opencl::Queue& queue) {
  if (original_) return original_->on_device(queue);
  const Tables& tables = on_host_unless([&] { queue.check_stop(); });
  std::unique_lock all(mutex_);
  Copy& copy = copies_[&queue.device()];
  all.unlock();

  const std::scoped_lock lock(copy.mutex);
  if (!copy.tables) {
    copy.tables = {queue.upload_shared(tables.half_primes.all()), queue.upload_shared(tables.pi.words()),
                   queue.upload_shared(tables.factors.with_spare_entries())};
  }
  queue.usage().shared_device_bytes =
      copy.tables->half_primes.bytes + copy.tables->pi.bytes + copy.tables->factors.bytes;
  return *copy.tables;
}

void SharedTables::send_ahead(opencl::Queue& queue) {
  if (original_ || !on_host_.has_ended()) return;
  std::unique_lock all(mutex_);
  const bool is_first = copies_.try_emplace(&queue.device()).second;
  all.unlock();
  if (is_first) on_device(queue);
}

}  // namespace gpuprimes::gourdon
