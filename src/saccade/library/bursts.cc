#include "saccade/library/bursts.h"

#include <sstream>

namespace saccade::library {
namespace {

constexpr Seconds kLongestPause = 10s;

std::optional<Seconds> moment_of(const std::string& taken) {
  std::istringstream text(taken.substr(0, taken.find('.')));
  std::chrono::sys_seconds time;
  if (!(text >> std::chrono::parse("%Y:%m:%d %T", time))) return std::nullopt;
  return time.time_since_epoch();
}

bool are_close(const std::string& taken, const std::string& other) {
  const std::optional<Seconds> a = moment_of(taken), b = moment_of(other);
  return a && b && std::chrono::abs(*a - *b) <= kLongestPause;
}

}  // namespace

bool are_of_a_burst(const std::string& taken, const std::string& other) {
  return !taken.starts_with(other) && !other.starts_with(taken) && are_close(taken, other);
}

std::vector<std::vector<Entry>> find_bursts(std::vector<DatedPhoto> photos,
                                            const std::function<bool(const Entry&, const Entry&)>& alike) {
  std::ranges::sort(photos, {},
                    [](const DatedPhoto& photo) { return std::tie(photo.taken, photo.file.location.path); });
  std::vector<std::vector<const DatedPhoto*>> runs;
  std::vector<size_t> run_of;
  for (size_t i = 0; i < photos.size(); ++i) {
    run_of.push_back(runs.size());
    for (size_t after = i; after > 0 && are_close(photos[after - 1].taken, photos[i].taken); --after) {
      if (!alike(photos[after - 1].file, photos[i].file)) continue;
      run_of.back() = run_of[after - 1];
      break;
    }
    runs.resize(std::max(runs.size(), run_of.back() + 1));
    runs[run_of.back()].push_back(&photos[i]);
  }
  std::vector<std::vector<Entry>> bursts;
  for (const std::vector<const DatedPhoto*>& run : runs) {
    // Photos with one time are edits of one exposure.
    if (run.front()->taken == run.back()->taken) continue;
    std::ranges::transform(run, std::back_inserter(bursts.emplace_back()),
                           [](const DatedPhoto* photo) { return photo->file; });
  }
  return bursts;
}

}  // namespace saccade::library
