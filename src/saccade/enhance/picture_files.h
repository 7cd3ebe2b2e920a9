#pragma once

#include "saccade/media/dicom_writer.h"
#include "saccade/media/encoder.h"

namespace saccade::enhance {

inline constexpr const char* kNotMedical =
    "Saccade is not a medical device. Do not diagnose or treat from its pictures.";

/// The enhanced picture as PNG or DICOM, and its growth as MP4 or Matroska, as each name's ending says. No file
/// appears before finish().
class PictureFiles {
 public:
  /// Throws UsageError for any other ending.
  static void check_name(const Path& path);

  PictureFiles(const std::vector<Path>& paths, int side, double rate);

  /// For each frame from the first that was registered.
  void add(const Image<uint16_t>& picture, const Frame& frame);
  void finish(const Image<uint16_t>& picture, const media::DicomReader* source, int64_t integrated_frames);

 private:
  std::vector<std::unique_ptr<AtomicFile>> stills_;
  std::vector<std::unique_ptr<media::VideoWriter>> videos_;
  std::optional<Seconds> start_;
};

}  // namespace saccade::enhance
