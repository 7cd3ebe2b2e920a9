#include "saccade/library/second_look.h"

#include "saccade/base/error.h"
#include "saccade/library/locations.h"
#include "saccade/media/video_reader.h"

namespace saccade::library {
namespace {

match::CloseUp read_close_up(const std::string& location) {
  const std::optional<Frame> frame = media::VideoReader(location).next();
  if (!frame) throw Error("it has no picture");
  return match::CloseUp::of(*frame);
}

}  // namespace

std::optional<bool> SecondLook::agrees(int64_t resource, const match::Warp& warp, int turns) try {
  for (const Location& location : locations_of(database_, resource)) {
    if (location.presence() != Presence::kPresent) continue;
    if (!close_up_) close_up_ = read_close_up(query_);
    match::CloseUp query = *close_up_;
    for (int turn = 0; turn < turns; ++turn) query = query.turned();
    return match::agree_in_detail(query, read_close_up(location.path), warp);
  }
  return std::nullopt;
} catch (const Error&) {
  return std::nullopt;
}

void SecondLook::review(std::span<Hit> hits, bool trusting) {
  // A thousand screenshots of one program would each be read again for every other.
  constexpr int kMostRefusals = 4;
  int refusals = 0;
  for (auto& [resource, comparison, turns] : hits) {
    if (!comparison.duplicate || resource.duration > 0s) continue;
    comparison.duplicate =
        refusals < kMostRefusals && agrees(resource.id, comparison.longest().warp, turns).value_or(trusting);
    refusals += comparison.duplicate ? 0 : 1;
  }
}

}  // namespace saccade::library
