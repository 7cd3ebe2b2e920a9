#pragma once

#include "saccade/control.h"
#include "saccade/site.h"

namespace saccade {

struct PreviewSettings {
  std::chrono::duration<double> time{};  ///< Past the end, it is the last frame.
  CountingSite site;                     ///< To draw on it.
  bool grid = false;                     ///< To read coordinates from.
  int longer_side = 1024;                ///< In pixels, from 16 to 8192.
};

/// A JPEG of one frame of a video or picture.
std::string preview_jpeg(const std::string& video, const PreviewSettings& settings = {}, const Control& control = {});

}  // namespace saccade
