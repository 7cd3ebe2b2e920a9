#include "saccade/server/notifier.h"

namespace saccade::server {

void Notifier::post(const std::function<void(News&)>& change) {
  const std::scoped_lock lock(mutex_);
  change(news_);
  changed_.notify_all();
}

Notifier::News Notifier::await(const News& known, Seconds patience) const {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, patience, [&] { return news_ != known; });
  return news_;
}

std::vector<output::Json> EventCursor::take(const Notifier::News& news) {
  constexpr int64_t kMost = 200;
  std::vector<output::Json> events;
  if (after_ < news.last_event) {
    events = history_.events({.after = after_, .before = news.last_event + 1, .limit = kMost});
    after_ = std::ssize(events) < kMost ? news.last_event : events.back().at("id").get<int64_t>();
  }
  if (std::exchange(alert_, news.unstored_alert) != news.unstored_alert && alert_) events.push_back(*alert_);
  return events;
}

}  // namespace saccade::server
