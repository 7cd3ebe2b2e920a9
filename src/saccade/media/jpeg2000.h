#pragma once

#include <optional>
#include <span>

#include "saccade/image/image.h"

// DCMTK has no decoder for it, and FFmpeg has.
namespace saccade::media {

/// Whether the bytes close with the end marker, padded or not.
bool ends_code_stream(std::span<const uint8_t> bytes);

/// Its first component. Nothing if it is damaged or of another size.
std::optional<Image<uint16_t>> decode_jpeg2000(std::span<const uint8_t> bytes, Size size);

/// Planes of 8-bit red, green and blue, or likewise none.
std::vector<uint8_t> decode_colour_jpeg2000(std::span<const uint8_t> bytes, Size size);

}  // namespace saccade::media
