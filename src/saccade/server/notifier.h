#pragma once

#include <condition_variable>
#include <mutex>

#include "saccade/server/history.h"

namespace saccade::server {

/// Tells viewers that there is news. They fetch events from the database at their own pace, so a slow one holds up
/// nobody and needs no queue, and none can hear of an event that a crash would lose.
class Notifier {
 public:
  struct News {
    int64_t last_event = 0;
    std::shared_ptr<const output::Json> status;
    std::shared_ptr<const output::Json> unstored_alert;
    bool closed = false;

    bool operator==(const News&) const = default;
  };

  void post(const std::function<void(News&)>& change);
  /// Waits up to `patience` for it to differ from `known`.
  [[nodiscard]] News await(const News& known, Seconds patience) const;
  [[nodiscard]] News latest() const { return await({}, 0s); }

 private:
  mutable std::mutex mutex_;
  mutable std::condition_variable changed_;
  News news_;
};

/// One viewer's place in the events.
class EventCursor {
 public:
  /// Without `after`, it begins with what happens next.
  EventCursor(const Path& database, const Notifier::News& news, std::optional<int64_t> after = {})
      : history_(database),
        after_(std::min(after.value_or(news.last_event), news.last_event)),
        alert_(news.unstored_alert) {}

  /// The next few hundred.
  std::vector<output::Json> take(const Notifier::News& news);
  [[nodiscard]] int64_t position() const { return after_; }

 private:
  History history_;
  int64_t after_;
  std::shared_ptr<const output::Json> alert_;
};

}  // namespace saccade::server
