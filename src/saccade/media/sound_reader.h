#pragma once

#include <memory>
#include <string>
#include <vector>

#include "saccade/base/time.h"

namespace saccade::media {

/// A file's main sound, mixed to one channel and decoded as it is asked for.
class SoundReader {
 public:
  enum class Timing {
    /// The first sample goes with the first picture, but for lead(). Silence stands in for a late start, for gaps and
    /// for what is damaged, so that later samples keep their time.
    kWithPictures,
    kAsStored,  ///< Every sample that can be decoded, and no others.
  };

  /// Throws if the file cannot be opened, or there is no decoder for its sound.
  explicit SoundReader(const std::string& file, int sample_rate, Timing timing = Timing::kWithPictures);
  SoundReader(SoundReader&&) noexcept;
  SoundReader& operator=(SoundReader&&) noexcept;
  ~SoundReader();

  [[nodiscard]] bool has_sound() const;

  /// How much of the sound comes before the first picture. It is known after the first read().
  [[nodiscard]] Seconds lead() const;

  /// Fewer only at the end.
  std::vector<float> read(size_t samples);

 private:
  class Source;
  std::unique_ptr<Source> source_;
};

}  // namespace saccade::media
