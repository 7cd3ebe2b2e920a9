#pragma once

#include "saccade/base/files.h"
#include "saccade/counting/tracking/trails.h"

namespace saccade::counting {

/// Writes tracks as MOTChallenge rows, sorted by frame (from 1), with a box for every frame between observations.
class MotWriter {
 public:
  explicit MotWriter(const Path& path) : file_(path) {}

  void add(const tracking::TrackUpdate& update);
  void finish();

 private:
  void write_until(int64_t end);

  AtomicFile file_;
  tracking::Trails trails_;
};

}  // namespace saccade::counting
