#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "saccade/control.h"
#include "saccade/frame_view.h"

namespace saccade {

struct ShotOptions {
  double sensitivity = 0.5;  ///< From 0 to 1. More finds more boundaries.
  int threads = 0;           ///< 0: one for each core.
};

struct Shots {
  /// Times are from the first displayed frame, which is number 0.
  struct Shot {
    std::chrono::duration<double> start{}, end{};
    std::int64_t start_frame = 0, end_frame = 0;  ///< The end is one past its last.
    std::int64_t keyframe = 0;                    ///< Its most typical frame.
  };
  std::vector<Shot> shots;  ///< End to end, and never empty.
  std::vector<std::string> warnings;
};

/// Splits a file or URL at its cuts, fades, dissolves and wipes. Throws std::runtime_error.
Shots find_shots(const std::string& video, const ShotOptions& options = {});

struct ShotSettings {
  double sensitivity = 0.5;  ///< As in ShotOptions.
  /// Of two boundaries that are closer, the weaker is dropped. Unset: 0.2 s, except for the first and last shots.
  std::optional<std::chrono::duration<double>> shortest;
};

struct FoundShot : Shots::Shot {
  std::chrono::duration<double> keyframe_time{};
  std::string transition;  ///< Into it, such as "cut" or "dissolve". Empty for the first.
  bool blank = false;      ///< Mostly of one colour.
};

/// What part of a video to split, and what to write of it.
struct SplitJob {
  std::optional<std::chrono::duration<double>> start, end;  ///< A live stream needs an end.
  /// Folders for each keyframe as NAME-001.jpg, and each shot as NAME-001.mp4, .mov or .mkv. Empty for none.
  std::filesystem::path images, clips;
};

struct VideoShots {
  std::vector<FoundShot> shots;  ///< End to end, and never empty.
  std::vector<std::string> warnings;
  std::string summary, json;  ///< As `saccade shots` prints them.
  bool cancelled = false;     ///< If so, the shots may be of the video's start alone, and no files were written.
};

/// Like find_shots(), with more to choose and to learn.
VideoShots split_video(const std::string& video, const ShotSettings& settings = {}, const Control& control = {},
                       const SplitJob& job = {});

/// Finds the shots in frames that you push. For one thread at a time. A call that throws InvalidArgument leaves it as
/// it was.
class ShotFinder {
 public:
  explicit ShotFinder(double frames_per_second, const ShotSettings& settings = {});
  ShotFinder(ShotFinder&&) noexcept;
  ShotFinder& operator=(ShotFinder&&) noexcept;
  ~ShotFinder();

  /// For every frame. Gives the shots that have become certain, about ten seconds after their ends. `time` is by any
  /// clock, and must rise by no more than a day at once. Without it, the frame is taken to be the next at the rate.
  std::vector<FoundShot> push(const FrameView& frame, std::optional<std::chrono::duration<double>> time = {});
  /// Gives the rest. No frame may follow.
  std::vector<FoundShot> finish();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace saccade
