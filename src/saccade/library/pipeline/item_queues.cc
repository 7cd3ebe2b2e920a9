#include "saccade/library/pipeline/item_queues.h"

namespace saccade::pipeline {

ItemQueues::ItemQueues(Needs needs, Applies applies)
    : needs_(std::move(needs)), followers_(needs_.size()), applies_(std::move(applies)), queues_(needs_.size()) {
  for (size_t step = 0; step < needs_.size(); ++step) {
    for (const size_t earlier : needs_[step]) followers_[earlier].push_back(step);
  }
}

bool ItemQueues::admit(ItemId item) {
  ++admitted_;
  std::vector<size_t>& unmet = unmet_[item];
  for (const std::vector<size_t>& earlier : needs_) unmet.push_back(earlier.size());
  unmet.push_back(needs_.size());
  for (size_t step = 0; step < needs_.size(); ++step) {
    if (needs_[step].empty()) offer(item, step);
  }
  return leaves(item);
}

ItemQueues::ItemId ItemQueues::start(size_t step) {
  Queue& queue = queues_[step];
  const ItemId item = queue.waiting.front();
  queue.waiting.pop_front();
  ++queue.running;
  return item;
}

bool ItemQueues::finish(ItemId item, size_t step) {
  --queues_[step].running;
  pass(item, step);
  return leaves(item);
}

void ItemQueues::interrupt(ItemId item, size_t step) {
  --queues_[step].running;
  queues_[step].waiting.push_front(item);
}

void ItemQueues::offer(ItemId item, size_t step) {
  if (applies_(item, step)) return queues_[step].waiting.push_back(item);
  pass(item, step);
}

void ItemQueues::pass(ItemId item, size_t step) {
  ++queues_[step].passed;
  std::vector<size_t>& unmet = unmet_.at(item);
  --unmet.back();
  for (const size_t follower : followers_[step]) {
    if (--unmet[follower] == 0) offer(item, follower);
  }
}

bool ItemQueues::leaves(ItemId item) { return unmet_.at(item).back() == 0 && unmet_.erase(item) > 0; }

}  // namespace saccade::pipeline
