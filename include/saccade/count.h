#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "saccade/frame_view.h"
#include "saccade/tracking.h"

namespace saccade {

struct CountOptions {
  std::vector<std::string> classes;  ///< The model's names, or "vehicle". Empty: people, bicycles and vehicles.
  /// A name from the catalogue, which is downloaded if need be, or the path of an ONNX file or a manifest.
  /// Empty: the built-in detector, and yolox-nano for any classes that it lacks.
  std::string model;
  int threads = 0;  ///< 0: one for each core.
};

struct Crossings {
  struct OfLine {
    std::int64_t forward = 0, backward = 0;
  };
  std::vector<OfLine> lines;          ///< In the order given.
  std::vector<std::string> warnings;  ///< Of damage, and of reasons to think that a count is low.
};

/// Reads a file or URL to its end, choosing the resolution and frame rate as it goes. Throws std::runtime_error.
Crossings count_crossings(const std::string& video, const std::vector<CountingLine>& lines,
                          const CountOptions& options = {});

/// How objects are found.
struct DetectionSettings {
  std::string model;                 ///< As in CountOptions.
  std::optional<double> confidence;  ///< The least score that starts a track. Unset: the model's own.
  std::optional<double> accuracy;    ///< From 0 to 1, and 0.9 if unset. More costs more.
  std::string fixed;                 ///< Such as "360p@5". Empty: resolution and rate are chosen every second.
};

struct CountSettings {
  CountingSite site;
  std::vector<std::string> classes;  ///< As in CountOptions.
  DetectionSettings detection;
  bool whole_frame = false;                     ///< Track everywhere, and not only around the lines and zones.
  std::chrono::duration<double> interval{900};  ///< Of the totals in the report's JSON and summary.
  std::string start_time;                       ///< Such as "2026-05-12 07:00". It dates those intervals.
};

struct CountReport {
  std::vector<LineTotal> lines;
  std::vector<std::string> warnings;
  std::string summary, json;  ///< As `saccade count` prints them.
};

/// What to keep of a video beside its counts.
struct CountOutputs {
  bool tracks = false;
  std::filesystem::path annotated, mot;  ///< An MP4 with boxes and counts, and MOTChallenge rows. Empty for none.
};

struct VideoCount : CountReport {
  std::vector<SiteEvent> events;      ///< In order of time.
  std::vector<TrackedObject> tracks;  ///< In the frames that were analysed, if they were asked for.
  bool cancelled = false;             ///< If so, all this is of the video's start alone.
};

/// Like count_crossings(), with all that `saccade count` measures.
VideoCount count_video(const std::string& video, const CountSettings& settings, const Control& control = {},
                       const CountOutputs& outputs = {});

/// Finds, tracks and counts objects in frames that you push. For one thread at a time. A call that throws
/// InvalidArgument leaves it as it was.
class Counter {
 public:
  struct Update {
    std::chrono::duration<double> time{};  ///< From the first frame.
    bool analysed = false;                 ///< Whether the detector ran.
    std::vector<TrackedObject> objects;    ///< In this frame's pixels.
    std::vector<SiteEvent> events;
  };

  /// Loads the model, and downloads it if need be. `control` is for that, and its threads are the detector's.
  Counter(const CountSettings& settings, double frames_per_second, const Control& control = {});
  Counter(Counter&&) noexcept;
  Counter& operator=(Counter&&) noexcept;
  ~Counter();

  /// `time` is as for a Tracker. A frame of another size than the first is taken to show the same view.
  Update push(const FrameView& frame, std::optional<std::chrono::duration<double>> time = {});
  /// Whether the next frame's pixels would be read. Most are not, and skip() saves you making those.
  [[nodiscard]] bool wants(std::optional<std::chrono::duration<double>> time = {}) const;
  /// Lets a frame go by. Not before the first push().
  Update skip(std::optional<std::chrono::duration<double>> time = {});
  /// Ends every track, and gives the events that were still open. No frame may follow.
  std::vector<SiteEvent> finish();

  /// So far, in the site's order.
  [[nodiscard]] std::vector<LineTotal> lines() const;
  /// Of all so far. Not before the first push().
  [[nodiscard]] CountReport report() const;
  /// A JPEG of the frame that was pushed last, with its objects, the site and the counts.
  [[nodiscard]] std::string draw(const FrameView& frame) const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace saccade
