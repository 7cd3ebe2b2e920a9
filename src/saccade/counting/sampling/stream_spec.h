#pragma once

#include <string_view>

#include "saccade/counting/events/site.h"

namespace saccade::sampling {

/// What the answer is, and so what accuracy means: the share of crossings counted right, or keypoint similarity.
enum class Task { kCount, kPose };

inline std::string_view task_name(Task task) { return task == Task::kCount ? "count" : "pose"; }

/// A stream, and what is asked of it.
struct StreamSpec {
  Task task = Task::kCount;
  Size frame;
  double frames_per_second = 0;
  events::Site site;
  bool whole_frame = false;       ///< Tracks are wanted everywhere, not only at the lines and zones.
  bool lines_come_later = false;  ///< The tracks are stored, to be counted at any lines.
  bool separate_lines = false;    ///< Nobody asks which way a track goes from one line to another.

  /// Tracks must hold from one line to the next, which tiles break too often.
  [[nodiscard]] bool is_junction() const { return lines_come_later || (site.gates() > 1 && !separate_lines); }
};

}  // namespace saccade::sampling
