#pragma once

#include <optional>

#include "saccade/base/thread_pool.h"

namespace saccade {

/// Has threads take items from a source, one at a time, and prepare them, side by side. They wait once two items for
/// each of them, and one more, are untaken. With no readers, next() does that work itself.
template <class Item>
class LookAhead {
 public:
  /// The source gives nothing when it is done.
  LookAhead(
      int readers, std::function<std::optional<Item>()> source, std::function<void(Item&)> prepare = [](Item&) {})
      : source_(std::move(source)), prepare_(std::move(prepare)), readers_(readers), pool_(readers) {
    for (int i = 0; i < readers; ++i) pool_.submit([this] { read(); });
  }
  LookAhead(const LookAhead&) = delete;
  LookAhead& operator=(const LookAhead&) = delete;
  /// Drops what was read ahead.
  ~LookAhead() { close(); }

  /// In the source's order. Throws what was thrown for the item.
  std::optional<Item> next() {
    if (readers_ == 0) {
      std::optional<Item> item = source_();
      if (item) prepare_(*item);
      return item;
    }
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !waiting_.empty(); });
    std::future<std::optional<Item>> item = std::move(waiting_.front());
    waiting_.pop_front();
    lock.unlock();
    changed_.notify_all();
    return item.get();
  }

 private:
  void close() {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    changed_.notify_all();
  }

  /// Nothing once closed.
  std::optional<std::promise<std::optional<Item>>> take_place() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return closed_ || waiting_.size() < 2 * readers_ + 1; });
    if (closed_) return std::nullopt;
    std::promise<std::optional<Item>> place;
    waiting_.push_back(place.get_future());
    changed_.notify_all();
    return place;
  }

  void read() {
    for (;;) {
      std::unique_lock turn(source_mutex_);
      auto place = take_place();
      if (!place) return;
      try {
        std::optional<Item> item = source_();
        if (!item) close();
        turn.unlock();
        if (item) prepare_(*item);
        place->set_value(std::move(item));
      } catch (...) {
        close();
        place->set_exception(std::current_exception());
      }
    }
  }

  std::function<std::optional<Item>()> source_;
  std::function<void(Item&)> prepare_;
  size_t readers_;
  std::mutex source_mutex_, mutex_;
  std::condition_variable changed_;
  std::deque<std::future<std::optional<Item>>> waiting_;
  bool closed_ = false;
  ThreadPool pool_;
};

}  // namespace saccade
