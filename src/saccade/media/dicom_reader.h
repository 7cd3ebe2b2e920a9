#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "saccade/base/files.h"
#include "saccade/base/frame.h"

class DcmItem;

namespace saccade::media {

/// By the file's mark, or by its name if it has none.
bool is_dicom(const Path& file);

struct DicomInfo {
  Size size;
  int64_t frames = 1;
  int bits = 0;
  bool inverted = false;  ///< High values are shown dark.
  std::optional<Seconds> frame_time;
  std::optional<double> pixel_mm;
  bool at_patient = false;  ///< `pixel_mm` allows for the beam's magnification.
};

/// The frames of a DICOM image, uncompressed or in JPEG, JPEG-LS, JPEG 2000, RLE or MPEG, read one at a time.
/// Each is grey, unsigned and 16 bits wide, with the values that were stored.
class DicomReader {
 public:
  static constexpr int kLongestSide = 8192;

  /// Throws if it is no such image.
  explicit DicomReader(const Path& file);
  /// For showing: a colour image then gives frames of 8-bit red, green and blue. Messages call the file `name`.
  DicomReader(const Path& file, const std::string& name);
  ~DicomReader();

  [[nodiscard]] const DicomInfo& info() const;
  [[nodiscard]] bool in_colour() const;
  /// Passes over damaged frames, and ends at a cut, with a warning. Throws if not one was intact.
  std::optional<Frame> next();
  [[nodiscard]] std::vector<std::string> warnings() const;
  [[nodiscard]] DcmItem& attributes() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace saccade::media
