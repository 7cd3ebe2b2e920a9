#include "saccade/counting/sampling/predictive_sampler.h"

#include <algorithm>
#include <climits>
#include <cmath>

namespace saccade::sampling {
namespace {

constexpr Seconds kSlot = 1s;
constexpr Seconds kAlmostASlot = 0.9 * kSlot;  // so that jitter in frames' times loses no turn
constexpr double kSensingRate = 5;             // frames a second in which a crossing car cannot hide
constexpr double kFastRate = 10;
constexpr Seconds kFastDetection = 0.25s;  // long enough to confirm a track
constexpr Seconds kFastFrames = 0.5s;
constexpr double kLeastSpeed = 0.3;         // in object sizes a second; less may be jitter
constexpr double kNear = 2;                 // in object sizes from a line or zone
constexpr double kLeastNewMotion = 0.04;    // of the shorter side; among traffic, less is a scrap of a known object
constexpr double kExplainingOverlap = 0.3;  // of a detection with a patch of motion, which includes its shadow

// Where the resolution goes by the objects' size. Their speed then bounds the rate that is predicted.
constexpr int kFirstScaledSide = 288;   // both a distant car and a near bus are found at it
constexpr double kAtGate = 1.5;         // in object sizes from a line or zone
constexpr double kLooksPerSize = 0.75;  // for each of its sizes that the fastest object travels
constexpr double kSlowestNeeded = 2, kFastestNeeded = 15;
constexpr double kSlowestAtJunction = 5;  // where a track must hold from one line to the next, past turning traffic

// How long each piece of evidence bounds the resolution.
constexpr Seconds kSmallObjectFloor = 3s;
constexpr Seconds kTooCoarseFloor = 5min;
constexpr Seconds kSufficientCeiling = 45s;

int first_side(const StreamSpec& stream, const inference::Detector& detector) {
  if (scales_to_objects(stream, detector)) return kFirstScaledSide;
  return default_configuration(detector.traits().classes, stream.task == Task::kPose).shorter_side;
}

double rate_for_speed(const Features& features, double accuracy) {
  return std::clamp(kLooksPerSize * top_speed(features) * effort_factor(accuracy), kSlowestNeeded, kFastestNeeded);
}

}  // namespace

Selector following_speed(double accuracy) {
  return [accuracy](const Features& features, Seconds, std::span<const Candidate> candidates) {
    const auto enough = std::ranges::find_if(candidates, [&](const Candidate& one) {
      return one.real.frames_per_second >= rate_for_speed(features, accuracy);
    });
    return enough != candidates.end() ? *enough : candidates.back();
  };
}

Selector predicting(const Predictor& predictor, double target) {
  return [&predictor, target](const Features& features, Seconds, std::span<const Candidate> candidates) {
    return choose(candidates, predictor.grid, predictor.predict(features), target);
  };
}

PredictiveSampler::PredictiveSampler(const StreamSpec& stream, const inference::Detector& detector,
                                     MotionSensor& sensor, Candidates candidates, Selector selector, double accuracy)
    : detector_(detector),
      frame_(stream.frame),
      candidates_(std::move(candidates)),
      selector_(std::move(selector)),
      economical_(accuracy <= kHighestEconomicalTarget),
      accuracy_(accuracy),
      at_junction_(stream.is_junction()),
      region_(stream),
      gate_(sensor, region_),
      judge_(region_, detector.traits().classes),
      features_(stream.frame),
      pace_(1s / stream.frames_per_second),
      chosen_(nearest(candidates_, {first_side(stream, detector), kFastRate}).real),
      default_side_(chosen_.shorter_side),
      busy_rate_(chosen_.frames_per_second) {
  using enum ObjectScale::Counted;
  if (scales_to_objects(stream, detector))
    scale_.emplace(stream.frame, accuracy,
                   stream.lines_come_later     ? kAtLaterLines
                   : stream.site.lines.empty() ? kAnywhere
                                               : kAtLines);
}

Configuration PredictiveSampler::configuration() const {
  Configuration wish = chosen_;
  if (now_ < fast_detection_until_) wish.frames_per_second = std::max({wish.frames_per_second, busy_rate_, kFastRate});
  wish.shorter_side = std::max(wish.shorter_side, least_side(now_));
  return wish == chosen_ ? chosen_ : nearest(candidates_, wish).real;
}

Configuration PredictiveSampler::wish() const {
  return std::ranges::max({configuration(), wished_}, {}, &Configuration::effort);
}

// A multiple of the rate of detection, so that detections stay evenly spaced.
double PredictiveSampler::offered_rate() const {
  const double rate = configuration().frames_per_second;
  return rate * std::ceil((now_ < fast_frames_until_ ? kFastRate : kSensingRate) / rate - 0.05);
}

int PredictiveSampler::least_side(Seconds now) const {
  return now < floor_.until && Configuration{floor_.side, kSensingRate}.effort() <= most_effort_ ? floor_.side : 0;
}

int PredictiveSampler::side_above(int side) const {
  int next = side;
  for (const Candidate& candidate : candidates_) {
    if (candidate.real.shorter_side > side && (next == side || candidate.real.shorter_side < next))
      next = candidate.real.shorter_side;
  }
  return next;
}

std::optional<CoarserTrial> PredictiveSampler::coarser_trial() const {
  const bool may_lower = !scale_ && economical_ && now_ >= floor_.until;
  const bool costly =
      chosen_.shorter_side > default_side_ && chosen_.effort() > Configuration{default_side_, kSensingRate}.effort();
  if (!may_lower || !costly) return std::nullopt;
  return CoarserTrial{default_side_, region_.view(detector_, default_side_)};
}

void PredictiveSampler::take_advice(const ResolutionAdvice& advice) {
  if (scale_) return;
  if (advice.too_coarse) floor_ = {side_above(configuration().shorter_side), now_ + kTooCoarseFloor};
  const std::optional<int> side = advice.sufficient_side;
  if (side && economical_ && (now_ >= ceiling_.until || *side <= ceiling_.side))
    ceiling_ = {*side, now_ + kSufficientCeiling};
}

FramePlan PredictiveSampler::plan(const Situation& frame) {
  const double limit_before = std::exchange(most_effort_, frame.most_effort);
  shot_is_new_ = shot_is_new_ || frame.cut;
  if (frame.time >= slot_end_) {
    begin_slot();
  } else if (!idle_ && most_effort_ < std::min(limit_before, chosen_.effort())) {
    choose_within_limit();
  }
  now_ = frame.time;
  region_.follow(now_, frame.blobs);
  if (now_ >= slot_end_) slot_end_ = now_ + 0.98 * kSlot;

  const double rate = configuration().frames_per_second;
  pace_.set_rate(rate);
  const bool due = (pace_.take(now_) && now_ - last_tracked_ > 0.3s / rate) || frame.last;
  if (shot_is_new_) return plan_detection(false);
  if (has_urgent_motion()) return plan_detection(true);
  if (!due) return {};
  const bool may_have_settled = !scene_is_still_ && now_ - last_detected_ > kAlmostASlot;
  if (now_ < std::max(moving_until_, fast_detection_until_) || may_have_settled || gate_.has_motion(now_))
    return plan_detection(false);
  // Time passes for standing objects too.
  return now_ - last_tracked_ < kAlmostASlot && !frame.last ? FramePlan() : FramePlan{FramePlan::Action::kRepeat};
}

void PredictiveSampler::begin_slot() {
  slot_features_ = features_.close(configuration());
  idle_ = !std::exchange(moved_in_slot_, false);
  if (scale_) follow_object_scale();
  if (idle_) {
    wished_ = chosen_ =
        nearest(candidates_, {scale_ ? default_side_ : std::min(chosen_.shorter_side, default_side_), 1e-3}).real;
    return;
  }
  choose_within_limit();
}

void PredictiveSampler::choose_within_limit() {
  const auto choose_under = [&](double most_effort) {
    return selector_(slot_features_, slot_end_, allowed_candidates(slot_features_, most_effort)).real;
  };
  wished_ = choose_under(HUGE_VAL);
  chosen_ = wished_.effort() <= most_effort_ ? wished_ : choose_under(most_effort_);
  busy_rate_ = chosen_.frames_per_second;
}

void PredictiveSampler::follow_object_scale() {
  constexpr double kWorthAChange = 1.07;  // with more, the chance of the first few objects would decide for good
  const std::optional<double> best = scale_->best_side();
  if (best && std::abs(std::log(*best / default_side_)) > std::log(kWorthAChange))
    default_side_ = nearest(candidates_, {static_cast<int>(*best), 1}).real.shorter_side;
}

Candidates PredictiveSampler::allowed_candidates(const Features& features, double most_effort) const {
  Candidates allowed = candidates_;
  const auto drop_unless_last = [&](const auto& unfit) {
    if (!std::ranges::all_of(allowed, unfit)) std::erase_if(allowed, unfit);
  };
  const int least = std::max(least_side(slot_end_), scale_ ? default_side_ : 0);
  const int most = scale_ ? least : slot_end_ < ceiling_.until ? std::max(ceiling_.side, least) : INT_MAX;
  const double affordable = std::max(most_effort, allowed.front().real.effort());
  drop_unless_last([&](const Candidate& one) { return one.real.effort() > affordable; });
  drop_unless_last([&](const Candidate& one) { return one.real.shorter_side > most; });
  drop_unless_last([&](const Candidate& one) { return one.real.shorter_side < least; });
  if (!scale_) return allowed;
  const double needed =
      std::max(rate_for_speed(features, accuracy_), at_junction_ ? kSlowestAtJunction : kSlowestNeeded);
  drop_unless_last([&](const Candidate& one) { return one.real.frames_per_second < needed; });
  if (economical_)
    drop_unless_last(
        [&](const Candidate& one) { return one.real.frames_per_second > std::max(kFastRate, 2 * needed); });
  return allowed;
}

bool PredictiveSampler::has_urgent_motion() const {
  if (!idle_ && configuration().frames_per_second >= kSensingRate) return false;
  return std::ranges::any_of(gate_.new_motion(now_), [&](const Box& motion) {
    return idle_ || (motion.scale() > kLeastNewMotion * frame_.shorter() &&
                     region_.distance(motion.foot()) < kNear * motion.scale());
  });
}

FramePlan PredictiveSampler::plan_detection(bool new_motion) {
  int side = configuration().shorter_side;
  cause_ = {new_motion, new_motion ? gate_.new_motion(now_) : std::vector<Box>(),
            idle_ && !moved_in_slot_ && gate_.needs_closer_detection(now_) && side_above(side) > side};
  if (cause_.closer) {  // each finer resolution in turn
    closer_side_ = side_above(closer_side_ > side && side_above(closer_side_) > closer_side_ ? closer_side_ : side);
    side = closer_side_;
  }
  return {FramePlan::Action::kDetect, {view_at(side)}};
}

View PredictiveSampler::view_at(int side) const {
  View view = region_.view(detector_, side);
  // A first object is followed from afar, to learn its size and speed in time.
  if (accuracy_ < 1 && !at_junction_)
    view.focus = idle_ || !economical_ || now_ < fast_detection_until_ ? view.box : region_.focus(view);
  return view;
}

std::optional<View> PredictiveSampler::expected_view(Seconds time) const {
  const Configuration current = configuration();
  const bool steady = time < std::min(moving_until_, slot_end_) && offered_rate() == current.frames_per_second;
  return steady ? std::optional(view_at(current.shorter_side)) : std::nullopt;
}

media::StillnessJudge* PredictiveSampler::stillness_judge() {
  const bool at_rest = idle_ && !moved_in_slot_ && !shot_is_new_ && now_ >= std::max(moving_until_, fast_frames_until_);
  return at_rest && economical_ ? &judge_ : nullptr;
}

void PredictiveSampler::observe(const PlanOutcome& outcome) {
  last_tracked_ = now_;
  const std::vector<ObjectMotion> motions = motions_.update(outcome.tracks);
  if (outcome.plan.action == FramePlan::Action::kRepeat) return;
  const std::vector<Detection>& detections = outcome.detections.front();
  const std::vector<Box> changes = gate_.observe(now_, detections, motions, cause_.closer);
  measure_features(detections, outcome.tracks, motions);

  const auto is_explained = [&](std::span<const Box> boxes) {
    return std::ranges::any_of(detections, [&](const Detection& detection) {
      return is_confident(detection) && std::ranges::any_of(boxes, [&](const Box& box) {
               return nesting(box, detection.box) > kExplainingOverlap;
             });
    });
  };
  const bool object_moved = is_explained(changes);
  moved_in_slot_ = moved_in_slot_ || object_moved;
  if (moved_in_slot_) judge_.note_object();
  if (cause_.closer && object_moved) floor_ = {closer_side_, std::max(floor_.until, now_ + kSmallObjectFloor)};
  if (cause_.new_motion) fast_frames_until_ = now_ + kFastFrames;
  if (idle_ ? object_moved : is_explained(cause_.new_motion_boxes)) {
    idle_ = false;
    slot_end_ = fast_detection_until_ = now_ + kFastDetection;
  }
  scene_is_still_ = changes.empty() && !shot_is_new_;
  shot_is_new_ = false;
  last_detected_ = now_;
  pace_.set_rate(configuration().frames_per_second);
  pace_.take(now_);
}

bool PredictiveSampler::is_confident(const Detection& detection) const {
  const inference::Detector::Traits& traits = detector_.traits();
  return detection.score >= traits.confidence && traits.classes.followed[detection.label];
}

// Only what is near a line or zone, or will be within the slot, bears on the answer.
void PredictiveSampler::measure_features(std::span<const Detection> detections, const tracking::TrackUpdate& tracks,
                                         std::span<const ObjectMotion> motions) {
  const auto is_near = [&](const Box& box, double speed) {
    return region_.distance(box.foot()) < kNear * box.scale() + speed * kSlot.count();
  };
  std::vector<ObjectMotion> near;
  for (const ObjectMotion& motion : motions) {
    if (!detector_.traits().classes.followed[motion.label]) continue;
    region_.fit(now_, motion.box, motion.velocity);
    if (is_near(motion.box, length(motion.velocity))) near.push_back(motion);
    if (length(motion.velocity) > kLeastSpeed * motion.box.scale()) {
      if (scale_ && region_.distance(motion.box.foot()) < kAtGate * motion.box.scale())
        scale_->add(motion.box, length(motion.velocity) / configuration().frames_per_second);
      moving_until_ = now_ + 1.2s / std::min(configuration().frames_per_second, 2.0);  // past the next detection
      moved_in_slot_ = true;
    }
  }
  const auto matters = [&](const Detection& detection) { return is_confident(detection) && is_near(detection.box, 0); };
  const auto tracked = std::ranges::count_if(tracks.observations, [&](const tracking::Observation& seen) {
    return seen.at.frame == tracks.at.frame && matters({seen.box, seen.score, seen.label});
  });
  features_.add(near, std::max<ptrdiff_t>(std::ranges::count_if(detections, matters) - tracked, 0));
}

}  // namespace saccade::sampling
