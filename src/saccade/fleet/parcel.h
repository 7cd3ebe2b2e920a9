#pragma once

#include "saccade/base/time.h"
#include "saccade/fleet/messages.h"
#include "saccade/inference/piece_runner.h"

// What agents send each other. Numbers are little-endian.
namespace saccade::fleet {

/// Of a message, and of its tensors once they are expanded.
inline constexpr size_t kLargestParcel = size_t{128} << 20U;

struct Parcel {
  enum class Kind : uint8_t { kPing, kPong, kPicture, kTensors, kAck, kReply };

  Kind kind = Kind::kPing;
  std::string stage;  ///< That it is for.
  int64_t frame = 0;
  /// Both are by the receiver's clock. A pong gives its ping's `sent` back, with its own clock's time as `born`.
  Seconds born{}, sent{};
  Seconds coding{};   ///< That its tensors took to compress.
  float scale = 1;    ///< Its picture's size over that at which the model was timed.
  bool held = false;  ///< It was kept waiting, so its transfer says little of the link.
  std::string payload;
  Stream stream = Stream::kOnly;

  bool operator==(const Parcel&) const = default;
};

std::string encode(const Parcel& parcel);
/// Throws Error if it is damaged or from another version.
Parcel decode_parcel(std::string_view bytes);

/// Without loss. Each of a float's four bytes is compressed with its like: exponents vary little, and what comes from
/// bf16 ends in zeros.
std::string pack(const inference::Tensors& tensors);
/// Throws Error if they are damaged or too large.
inference::Tensors unpack(std::string_view bytes);

}  // namespace saccade::fleet
