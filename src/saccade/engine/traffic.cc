#include "saccade/engine/traffic.h"

namespace saccade::engine {

Traffic::Traffic(Needs needs, Applies applies)
    : needs_(std::move(needs)), followers_(needs_.size()), applies_(std::move(applies)), stations_(needs_.size()) {
  for (size_t step = 0; step < needs_.size(); ++step) {
    for (const size_t earlier : needs_[step]) followers_[earlier].push_back(step);
  }
}

bool Traffic::admit(Ticket item) {
  ++admitted_;
  std::vector<size_t>& unmet = unmet_[item];
  for (const std::vector<size_t>& earlier : needs_) unmet.push_back(earlier.size());
  unmet.push_back(needs_.size());
  for (size_t step = 0; step < needs_.size(); ++step) {
    if (needs_[step].empty()) offer(item, step);
  }
  return leaves(item);
}

Traffic::Ticket Traffic::start(size_t step) {
  Station& station = stations_[step];
  const Ticket item = station.waiting.front();
  station.waiting.pop_front();
  ++station.running;
  return item;
}

bool Traffic::finish(Ticket item, size_t step) {
  --stations_[step].running;
  pass(item, step);
  return leaves(item);
}

void Traffic::interrupt(Ticket item, size_t step) {
  --stations_[step].running;
  stations_[step].waiting.push_front(item);
}

void Traffic::offer(Ticket item, size_t step) {
  if (applies_(item, step)) return stations_[step].waiting.push_back(item);
  pass(item, step);
}

void Traffic::pass(Ticket item, size_t step) {
  ++stations_[step].passed;
  std::vector<size_t>& unmet = unmet_.at(item);
  --unmet.back();
  for (const size_t follower : followers_[step]) {
    if (--unmet[follower] == 0) offer(item, follower);
  }
}

bool Traffic::leaves(Ticket item) { return unmet_.at(item).back() == 0 && unmet_.erase(item) > 0; }

}  // namespace saccade::engine
