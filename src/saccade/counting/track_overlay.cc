#include "saccade/counting/track_overlay.h"

namespace saccade::counting {
namespace {

void draw_dot(output::Canvas& canvas, Point place, double radius, output::Colour colour) {
  canvas.fill(output::corners_of(Box::around(place, 0, 0).grown(radius * canvas.unit())), colour);
}

void draw_skeleton(output::Canvas& canvas, Pose pose, Point stretch, output::Colour colour) {
  for (Keypoint& joint : pose) joint.place = {joint.place.x * stretch.x, joint.place.y * stretch.y};
  for (const auto& [from, to] : kBones) {
    if (pose[from].seen() && pose[to].seen()) canvas.stroke(std::array{pose[from].place, pose[to].place}, colour, 2);
  }
  for (const Keypoint& joint : pose) {
    if (joint.seen()) draw_dot(canvas, joint.place, 1.5, output::kWhite);
  }
}

}  // namespace

void draw_observation(output::Canvas& canvas, Size frame, const tracking::Observation& seen, const std::string& caption,
                      output::Colour colour) {
  const Point stretch{1.0 * canvas.size().width / frame.width, 1.0 * canvas.size().height / frame.height};
  const Box box = seen.box.stretched(stretch.x, stretch.y);
  canvas.outline(output::corners_of(box), colour, seen.pose ? 0.8 : 1.6);
  if (seen.pose) {
    draw_skeleton(canvas, *seen.pose, stretch, colour);
  } else {
    draw_dot(canvas, box.foot(), 2.5, colour);
  }
  // Captions on far-off objects would hide each other.
  if (box.scale() > 28 * canvas.unit()) canvas.label(caption, {box.left, box.top}, {0, 1}, colour.faded(0.85), 0.85);
}

}  // namespace saccade::counting
