#pragma once

#include "saccade/base/files.h"
#include "saccade/counting/tracking/trails.h"

namespace saccade::counting {

/// Writes tracked poses as a COCO keypoints dataset in which each frame is an image. docs/pose.md gives the keys.
class KeypointWriter {
 public:
  KeypointWriter(const Path& path, Size frame);

  void add(const tracking::TrackUpdate& update);
  void finish(int64_t frames);

 private:
  void write_until(int64_t end);

  AtomicFile file_;
  Size frame_;
  tracking::Trails trails_;
  int64_t written_ = 0;
};

}  // namespace saccade::counting
