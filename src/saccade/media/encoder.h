#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "saccade/base/files.h"
#include "saccade/base/time.h"
#include "saccade/image/image.h"

namespace saccade::media {

/// 0xAARRGGBB, in rows without padding.
using Pixels = std::span<const uint32_t>;

/// A video that is for keeping, and gets more bits than one for a quick look.
struct Footage {
  bool exact_grey = false;  ///< FFV1 with 16 bits, in Matroska, for grey images alone.
};

/// Writes an MP4 that browsers play: H.264, 4:2:0, index first. The file appears on finish().
class VideoWriter {
 public:
  /// Both sides must be even. `rate` only guides the bit rate; frames keep their own times.
  VideoWriter(const Path& path, Size size, double rate, const std::optional<Footage>& footage = {});
  ~VideoWriter();

  void write(Pixels pixels, Seconds time, Seconds duration);
  void write(const Image<uint16_t>& picture, Seconds time, Seconds duration);
  void finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Small and quick, for viewing.
std::string jpeg_of(Pixels pixels, Size size);

/// About half as large as that, for slow links.
std::string coarse_jpeg_of(Pixels pixels, Size size);

/// For keeping.
std::string fine_jpeg_of(Pixels pixels, Size size);

/// With all 16 bits.
std::string png_of(const Image<uint16_t>& picture);

/// Writes a PNG or JPEG, as the name's ending says.
void write_image(const Path& path, Pixels pixels, Size size);

}  // namespace saccade::media
