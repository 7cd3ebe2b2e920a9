#include "saccade/counting/annotator.h"

#include <format>

#include "saccade/counting/site_overlay.h"
#include "saccade/counting/track_overlay.h"

namespace saccade::counting {

using events::Event;
using events::total;

Annotator::Annotator(const Path& path, media::VideoReader& reader, Legend legend, sampling::Task task)
    : reader_(reader),
      task_(task),
      legend_(std::move(legend)),
      canvas_(canvas_size(reader.info().size, 640)),
      writer_(path, canvas_.size(), reader.info().header_rate),
      totals_(legend_.site),
      occupancy_(legend_.site.gates()),
      lit_until_(legend_.site.gates()) {}

void Annotator::add(const FrameResult& result) {
  if (result.has_tracks()) trails_.add(result.tracks);
  if (result.view && (views_.empty() || views_.back().second != result.view->box))
    views_.emplace_back(result.tracks.at.time, result.view->box);
  for (const Event& event : result.events) {
    if (event.kind == Event::Kind::kSpeed) {
      speeds_[event.track] = event;
    } else {
      upcoming_.emplace(event.time, event);
    }
  }
  while (const std::optional<Frame> frame = reader_.replay(result.frame ? trails_.settled().time : Seconds::max())) {
    catch_up(frame->time);
    draw(*frame);
    writer_.write(canvas_.pixels(), frame->time, frame->duration);
  }
  if (!result.frame) writer_.finish();
}

void Annotator::catch_up(Seconds time) {
  for (; !upcoming_.empty() && upcoming_.begin()->first <= time; upcoming_.erase(upcoming_.begin())) {
    const Event& event = upcoming_.begin()->second;
    totals_.add(event);
    if (event.is_arrival()) lit_until_[event.gate] = time + 0.15s;
    if (event.kind == Event::Kind::kEnter) ++occupancy_[event.gate];
    if (event.kind == Event::Kind::kLeave) --occupancy_[event.gate];
  }
  while (views_.size() > 1 && views_[1].first <= time) views_.pop_front();
  std::erase_if(speeds_, [&](const auto& entry) { return time - entry.second.time > 1min; });
}

void Annotator::draw(const Frame& frame) {
  canvas_.show(frame);
  const double across = 1.0 * canvas_.size().width / frame.size.width;
  const double down = 1.0 * canvas_.size().height / frame.size.height;
  if (!views_.empty() && views_.front().second != Box::of(frame.size)) {
    canvas_.outline(output::corners_of(views_.front().second.stretched(across, down)), output::kWhite.faded(0.45), 1);
  }
  for (const tracking::Observation& seen : trails_.in_frame(frame.index)) {
    output::Colour colour = output::palette(seen.track);
    std::string caption = std::format("{} {}", legend_.class_name(seen.label), seen.track);
    if (const auto speed = speeds_.find(seen.track); speed != speeds_.end()) {
      caption += " · " + legend_.site.speed_unit.text(speed->second.speed_kmh);
      if (speed->second.speeding) colour = kSpeederColour;
    }
    draw_observation(canvas_, frame.size, seen, caption, colour);
  }

  std::vector<GateStyle> gates;
  for (size_t gate = 0; gate < legend_.site.gates(); ++gate) {
    const bool line = gate < totals_.lines.size();
    gates.push_back({line ? std::format(": {} forward, {} backward", total(totals_.lines[gate].forward),
                                        total(totals_.lines[gate].backward))
                          : std::format(": {} inside", occupancy_[gate]),
                     frame.time < lit_until_[gate]});
  }
  draw_site(canvas_, legend_.site, gates);
  if (gates.empty() && task_ == sampling::Task::kCount) {
    canvas_.label(std::format("moving objects: {}", total(totals_.objects)), {}, {}, output::palette(0), 1.2);
  }
}

}  // namespace saccade::counting
