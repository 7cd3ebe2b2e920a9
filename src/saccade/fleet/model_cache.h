#pragma once

#include <condition_variable>

#include "saccade/base/context.h"
#include "saccade/fleet/package.h"
#include "saccade/fleet/protocol.h"

namespace saccade::fleet {

/// An agent's models. Each is fetched from the controller once, a chunk at a time so that reports get through
/// meanwhile, and kept in the cache. For any thread.
class ModelCache {
 public:
  /// Waits for it. Throws on a stop, or if it arrives damaged.
  std::shared_ptr<const Package> get(const std::string& digest, const Context& context);

  /// What to ask the controller for now.
  std::optional<Message> next_fetch(Seconds now);
  void receive(const Message& chunk);

  /// The controller's answer to a fetch.
  static Message chunk_of(const Message& fetch, std::string_view package);

 private:
  std::string download(const std::string& digest, const Context& context);

  std::mutex loading_;
  std::map<std::string, std::weak_ptr<const Package>> loaded_;
  std::mutex mutex_;
  std::condition_variable arrived_;
  std::string wanted_, bytes_;
  bool complete_ = false;
  std::optional<Seconds> asked_;
};

}  // namespace saccade::fleet
