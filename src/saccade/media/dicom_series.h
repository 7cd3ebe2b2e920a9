#pragma once

#include <optional>
#include <vector>

#include "saccade/base/files.h"
#include "saccade/base/time.h"

namespace saccade::media {

/// A run that was exported with a file for each frame.
struct DicomSeries {
  std::vector<Path> files;            ///< By their instance numbers, then their times, then their names.
  std::optional<Seconds> frame_time;  ///< By their times, if those differ.

  /// Of the DICOM images in a folder. Throws unless they are the frames of one series, or just one file.
  static DicomSeries in(const Path& folder);
};

}  // namespace saccade::media
