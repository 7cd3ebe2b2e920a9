#include "saccade/adapt/predictive_gaze.h"

#include <algorithm>
#include <climits>
#include <cmath>

namespace saccade::adapt {
namespace {

constexpr Seconds kSlot = 1s;
constexpr double kWatchRate = 5;
constexpr double kAlertRate = 10;
constexpr Seconds kAlert = 0.25s;  // long enough to confirm a track
constexpr Seconds kWatchfulness = 0.5s;
constexpr double kLeastSpeed = 0.3;  // in object sizes a second; less may be jitter
constexpr double kNear = 2;          // in object sizes from a line or zone
constexpr double kLeastNews = 0.04;  // of the shorter side; among traffic, less is a scrap of a known object
constexpr Seconds kNewcomerFloor = 3s;
constexpr Seconds kSharpenedFloor = 5min;
constexpr Seconds kReassuredCeiling = 45s;

}  // namespace

Chooser predicting(const Predictor& predictor, double target) {
  return [&predictor, target](const Features& features, Seconds, std::span<const Choice> menu) {
    return choose(menu, predictor.grid, predictor.predict(features), target);
  };
}

PredictiveGaze::PredictiveGaze(const Subject& subject, models::Detector& detector, ChangeSensor& sensor, Menu menu,
                               Chooser chooser, bool thrifty)
    : Gaze(subject, detector),
      frame_(subject.frame),
      menu_(std::move(menu)),
      chooser_(std::move(chooser)),
      thrifty_(thrifty),
      region_(subject),
      vigil_(sensor, region_),
      features_(subject.frame),
      pace_(1s / subject.frames_per_second),
      chosen_(nearest(menu_, {default_configuration(detector.traits().classes).shorter_side, kAlertRate}).real),
      plain_side_(chosen_.shorter_side),
      busy_rate_(chosen_.frames_per_second) {}

Configuration PredictiveGaze::configuration() const {
  Configuration wish = chosen_;
  if (now_ < alert_until_) wish.frames_per_second = std::max({wish.frames_per_second, busy_rate_, kAlertRate});
  wish.shorter_side = std::max(wish.shorter_side, least_side(now_));
  return wish == chosen_ ? chosen_ : nearest(menu_, wish).real;
}

// A multiple of the rate, so that looks stay evenly spaced.
double PredictiveGaze::watch_rate() const {
  const double rate = configuration().frames_per_second;
  return rate * std::ceil((now_ < watchful_until_ ? kAlertRate : kWatchRate) / rate - 0.05);
}

int PredictiveGaze::least_side(Seconds now) const {
  return now < floor_.until && Configuration{floor_.side, kWatchRate}.effort() <= most_effort_ ? floor_.side : 0;
}

int PredictiveGaze::side_above(int side) const {
  int next = side;
  for (const Choice& choice : menu_) {
    if (choice.real.shorter_side > side && (next == side || choice.real.shorter_side < next))
      next = choice.real.shorter_side;
  }
  return next;
}

bool PredictiveGaze::sharpen(Seconds now) {
  const int side = configuration().shorter_side;
  floor_ = {side_above(side), now + kSharpenedFloor};
  return floor_.side > side;
}

std::optional<View> PredictiveGaze::plain_view() const {
  const bool open = thrifty_ && now_ >= floor_.until;
  const bool dear =
      chosen_.shorter_side > plain_side_ && chosen_.effort() > Configuration{plain_side_, kWatchRate}.effort();
  return open && dear ? std::optional(region_.view(detector(), plain_side_)) : std::nullopt;
}

void PredictiveGaze::reassure(Seconds now, std::optional<int> side) {
  const Limit offered{side.value_or(plain_side_), now + kReassuredCeiling};
  if (thrifty_ && (now >= ceiling_.until || offered.side <= ceiling_.side)) ceiling_ = offered;
}

std::optional<Glance> PredictiveGaze::look(const Frame& frame, bool last) {
  if (frame.time >= slot_end_) begin_slot();
  now_ = frame.time;
  if (now_ >= slot_end_) slot_end_ = now_ + 0.98 * kSlot;

  const double rate = configuration().frames_per_second;
  pace_.set_rate(rate);
  const bool due = (pace_.take(now_) && now_ - glanced_ > 0.3s / rate) || last;
  if (!latest_) return examine(frame, false);
  if (is_woken()) return examine(frame, true);
  if (!due) return std::nullopt;
  const bool settling = !settled_ && now_ - examined_ > 0.9 * kSlot;
  if (now_ < std::max(moving_until_, alert_until_) || settling || vigil_.stirred(now_)) return examine(frame, false);
  if (now_ - glanced_ < 0.9 * kSlot && !last) return std::nullopt;

  glanced_ = now_;  // time passes for standing objects too
  Glance again = track(frame, latest_->view, latest_->detections);
  movers_.update(again.tracks);
  again.repeated = true;
  return again;
}

void PredictiveGaze::begin_slot() {
  const Features& features = features_.close(configuration());
  resting_ = !std::exchange(astir_, false);
  if (resting_) {
    const int side = std::min(chosen_.shorter_side, default_configuration(detector().traits().classes).shorter_side);
    chosen_ = nearest(menu_, {side, 1e-3}).real;
    return;
  }
  Menu open = menu_;
  const int least = least_side(slot_end_);
  const int most = slot_end_ < ceiling_.until ? std::max(ceiling_.side, least) : INT_MAX;
  std::erase_if(
      open, [&](const Choice& choice) { return choice.real.shorter_side < least || choice.real.shorter_side > most; });
  const double affordable = std::max(most_effort_, open.front().real.effort());
  std::erase_if(open, [&](const Choice& choice) { return choice.real.effort() > affordable; });
  chosen_ = chooser_(features, slot_end_, open).real;
  busy_rate_ = chosen_.frames_per_second;
}

bool PredictiveGaze::is_woken() const {
  if (!resting_ && configuration().frames_per_second >= kWatchRate) return false;
  return std::ranges::any_of(vigil_.news(now_), [&](const Box& change) {
    return resting_ ||
           (change.scale() > kLeastNews * frame_.shorter() && region_.distance(change.foot()) < kNear * change.scale());
  });
}

bool PredictiveGaze::is_sure(const Detection& detection) const {
  const models::Detector::Traits& traits = detector().traits();
  return detection.score >= traits.confidence && traits.classes.wanted[detection.label];
}

Glance PredictiveGaze::examine(const Frame& frame, bool woken) {
  const std::vector<Box> news = woken ? vigil_.news(now_) : std::vector<Box>();
  int side = configuration().shorter_side;
  const bool closer = resting_ && !astir_ && vigil_.puzzled(now_) && side_above(side) > side;
  if (closer) {  // each finer resolution in turn
    closer_side_ = side_above(closer_side_ > side && side_above(closer_side_) > closer_side_ ? closer_side_ : side);
    side = closer_side_;
  }
  const View view = region_.view(detector(), side);
  Glance glance = track(frame, view, detector().detect(frame, view.box, view.shorter_side));
  const std::vector<Mover> movers = movers_.update(glance.tracks);
  const std::vector<Box> changes = vigil_.note(glance, movers, closer);
  study(glance, movers);

  const auto explains = [&](std::span<const Box> boxes) {
    return std::ranges::any_of(glance.detections, [&](const Detection& detection) {
      return is_sure(detection) &&
             std::ranges::any_of(boxes, [&](const Box& box) { return nesting(box, detection.box) > 0.3; });
    });
  };
  const bool stirring = explains(changes);
  astir_ = astir_ || stirring;
  if (closer && stirring) floor_ = {side, std::max(floor_.until, now_ + kNewcomerFloor)};
  if (woken) watchful_until_ = now_ + kWatchfulness;
  if (resting_ ? stirring : explains(news)) {
    resting_ = false;
    slot_end_ = alert_until_ = now_ + kAlert;
  }
  settled_ = changes.empty() && latest_;
  glanced_ = examined_ = now_;
  pace_.set_rate(configuration().frames_per_second);
  pace_.take(now_);
  latest_ = glance;
  return glance;
}

// Only what is near a line or zone, or will be within the slot, bears on the answer.
void PredictiveGaze::study(const Glance& glance, std::span<const Mover> movers) {
  const auto is_near = [&](const Box& box, double speed) {
    return region_.distance(box.foot()) < kNear * box.scale() + speed * kSlot.count();
  };
  std::vector<Mover> near;
  for (const Mover& mover : movers) {
    if (!detector().traits().classes.wanted[mover.label]) continue;
    region_.notice(now_, mover.box);
    if (is_near(mover.box, length(mover.velocity))) near.push_back(mover);
    if (length(mover.velocity) > kLeastSpeed * mover.box.scale()) {
      moving_until_ = now_ + 1.2s / std::min(configuration().frames_per_second, 2.0);
      astir_ = true;
    }
  }
  const auto matters = [&](const Detection& detection) { return is_sure(detection) && is_near(detection.box, 0); };
  const auto tracked = std::ranges::count_if(glance.tracks.sightings, [&](const tracking::Sighting& seen) {
    return seen.at.frame == glance.tracks.at.frame && matters({seen.box, seen.score, seen.label});
  });
  features_.add(near, std::max<ptrdiff_t>(std::ranges::count_if(glance.detections, matters) - tracked, 0));
}

}  // namespace saccade::adapt
