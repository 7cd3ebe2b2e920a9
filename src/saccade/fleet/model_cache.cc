#include "saccade/fleet/model_cache.h"

#include "saccade/base/cache.h"
#include "saccade/base/error.h"

namespace saccade::fleet {
namespace {

constexpr size_t kChunkBytes = size_t{1} << 17U;  // a second on a link of 1 Mbit/s, so that heartbeats get through

}  // namespace

std::shared_ptr<const Package> ModelCache::get(const std::string& digest, const Context& context) {
  constexpr const char* kCacheFolder = "packages-v1";
  const std::scoped_lock turn(loading_);
  if (std::shared_ptr<const Package> package = loaded_[digest].lock()) return package;
  const std::optional<std::string> cached = read_cached(kCacheFolder, digest);
  const std::string bytes = cached ? *cached : download(digest, context);
  const auto package = std::make_shared<const Package>(bytes);
  if (package->digest != digest) throw Error("a model arrived damaged");
  if (!cached) write_cached(kCacheFolder, digest, bytes);
  loaded_[digest] = package;
  return package;
}

std::string ModelCache::download(const std::string& digest, const Context& context) {
  std::unique_lock lock(mutex_);
  wanted_ = digest;
  complete_ = false;
  asked_.reset();
  while (!complete_ && !context.stopped()) arrived_.wait_for(lock, 50ms);
  wanted_.clear();
  std::string bytes = std::exchange(bytes_, {});
  if (!complete_) throw Error("stopped");
  return bytes;
}

std::optional<Message> ModelCache::next_fetch(Seconds now) {
  constexpr Seconds kRetryAfter = 5s;  // by when the fetch or its chunk must have been lost
  const std::scoped_lock lock(mutex_);
  if (wanted_.empty() || complete_ || (asked_ && now - *asked_ < kRetryAfter)) return std::nullopt;
  asked_ = now;
  return Message{Message::Kind::kFetch, wanted_, std::ssize(bytes_)};
}

void ModelCache::receive(const Message& chunk) {
  const std::scoped_lock lock(mutex_);
  if (complete_ || chunk.subject != wanted_ || chunk.number != std::ssize(bytes_)) return;
  bytes_ += chunk.payload;
  complete_ = chunk.payload.size() < kChunkBytes;
  asked_.reset();
  arrived_.notify_all();
}

Message ModelCache::chunk_of(const Message& fetch, std::string_view package) {
  const std::string_view chunk = package.substr(std::min<size_t>(fetch.number, package.size()), kChunkBytes);
  return {Message::Kind::kChunk, fetch.subject, fetch.number, std::string(chunk)};
}

}  // namespace saccade::fleet
