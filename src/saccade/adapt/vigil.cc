#include "saccade/adapt/vigil.h"

#include <algorithm>

namespace saccade::adapt {
namespace {

// In an object's or a change's own sizes.
constexpr double kObjectSlack = 0.4;  // for its shadow, and for a change of course
constexpr double kMysterySlack = 0.6;
constexpr double kNearGate = 2;
constexpr Seconds kLeastPatience = 0.5s;
constexpr Seconds kMostPatience = 8s;

Box loosened(const Box& box, double slack) { return box.grown(slack * box.scale()); }

}  // namespace

bool Vigil::stirred(Seconds now) const {
  return !sensor_.changes(region_.box(), now - looked_ < patience_ ? std::span(mysteries_) : std::span<const Box>())
              .empty();
}

std::vector<Box> Vigil::expected(Seconds now) const {
  std::vector<Box> boxes = objects_;
  for (const Mover& mover : movers_) {
    boxes.push_back(
        loosened(hull(mover.box, mover.box.moved(mover.velocity * (1.3 * (now - looked_).count()))), kObjectSlack));
  }
  return boxes;
}

std::vector<Box> Vigil::news(Seconds now) const {
  std::vector<Box> known = expected(now);
  known.insert(known.end(), mysteries_.begin(), mysteries_.end());
  return sensor_.changes(region_.box(), known);
}

bool Vigil::puzzled(Seconds now) const {
  return now - puzzled_over_ >= patience_ && std::ranges::any_of(mysteries_, [&](const Box& mystery) {
           return region_.distance(mystery.centre()) < kNearGate * mystery.scale();
         });
}

std::vector<Box> Vigil::note(const Glance& glance, std::span<const Mover> movers, bool closer) {
  const Seconds now = glance.tracks.at.time;
  std::vector<Box> changes = sensor_.changes(region_.box(), {});
  const bool any_news = !news(now).empty();
  std::vector<Box> known = expected(now);
  objects_.clear();
  for (const Detection& detection : glance.detections) objects_.push_back(loosened(detection.box, kObjectSlack));
  known.insert(known.end(), objects_.begin(), objects_.end());
  mysteries_ = sensor_.changes(region_.box(), known);
  for (Box& mystery : mysteries_) mystery = loosened(mystery, kMysterySlack);

  const bool in_vain = !any_news && !mysteries_.empty();
  patience_ = in_vain ? std::clamp(2 * (now - looked_), kLeastPatience, kMostPatience) : kLeastPatience;
  if (closer) puzzled_over_ = now;
  movers_.assign(movers.begin(), movers.end());
  looked_ = now;
  sensor_.remember();
  return changes;
}

}  // namespace saccade::adapt
