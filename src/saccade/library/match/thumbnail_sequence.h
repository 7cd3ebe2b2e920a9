#pragma once

#include <map>
#include <string>
#include <string_view>

#include "saccade/base/time.h"
#include "saccade/library/match/image_store.h"

namespace saccade::match {

/// Thumbnails of one size, in order of time. For one thread at a time.
class ThumbnailSequence {
 public:
  void add(Seconds time, Image<uint8_t> picture);
  /// One that was added, by another of its size.
  void replace(int index, Image<uint8_t> picture) { added_.replace(index, std::move(picture)); }

  /// Lossy, at about two bits a pixel or less. The sides must be multiples of 8. docs/library.md gives the format.
  [[nodiscard]] std::string encode() const;
  /// Pictures are decoded when first asked for, so damage may throw then too.
  static ThumbnailSequence decode(std::string_view bytes);

  [[nodiscard]] int count() const { return static_cast<int>(times_.size()); }
  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] Seconds time(int index) const { return times_[index]; }
  [[nodiscard]] Image<uint8_t> picture(int index) const;

  /// count() if there is none.
  [[nodiscard]] int first_from(Seconds time) const;
  [[nodiscard]] int nearest(Seconds time) const;

 private:
  Size size_;
  std::vector<Seconds> times_;
  ImageStore<uint8_t> added_;
  std::vector<std::string> coded_runs_;  ///< In place of those, if it was decoded.
  mutable std::map<int, std::vector<Image<uint8_t>>> decoded_runs_;
};

}  // namespace saccade::match
