#pragma once

#include <map>

#include "saccade/output/canvas.h"
#include "saccade/watch/step.h"

// JPEGs for people to look at.
namespace saccade::live {

/// A frame and what was tracked in it.
struct Sight {
  Frame frame;
  std::vector<std::pair<tracking::Sighting, std::string>> objects;  ///< With captions.

  /// No larger than the frame.
  [[nodiscard]] std::string jpeg(int width) const;
};

/// Keeps hold of the frames that will show each track's events, which come late.
class Snapshots {
 public:
  explicit Snapshots(const analytics::Site& site) : site_(site) {}

  void see(const watch::Step& step);
  /// The object and its surroundings; for a speeder, the whole frame in which it was largest. May be empty.
  std::string take(const analytics::Event& event);
  void forget(const std::vector<tracking::TrackId>& ended);

 private:
  struct Shot {
    Frame frame;
    tracking::Sighting seen;
  };

  const analytics::Site& site_;
  std::map<tracking::TrackId, Shot> latest_, largest_;
  output::Canvas canvas_{{256, 192}};
};

}  // namespace saccade::live
