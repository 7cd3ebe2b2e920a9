#include "saccade/library/dupes.h"

namespace saccade::library {
namespace {

/// Files are ruled out if they fall short of the best by more than the slack.
struct Criterion {
  const char* reason;
  double (*merit)(const Entry&);
  double slack;
};

double log_bytes(const Entry& entry) { return std::log1p(entry.location.facts.bytes); }

constexpr std::array kCriteria{
    Criterion{"it has no damage", [](const Entry& entry) { return entry.fields.contains("flawed") ? 0.0 : 1.0; }, 0},
    Criterion{"it is no GIF", [](const Entry& entry) { return entry.text("codec") == "gif" ? 0.0 : 1.0; }, 0},
    Criterion{"the whole picture", [](const Entry& entry) { return entry.fields.contains("cropped") ? 0.0 : 1.0; }, 0},
    Criterion{"the highest resolution", [](const Entry& entry) { return std::log1p(entry.number("clarity")); }, 0.04},
    Criterion{"the longest", [](const Entry& entry) { return entry.location.duration.count(); }, 1},
    Criterion{"it has sound", [](const Entry& entry) { return entry.fields.get<bool>("sound") == true ? 1.0 : 0.0; },
              0},
    Criterion{"it has colour", [](const Entry& entry) { return entry.fields.get<bool>("colour") == true ? 1.0 : 0.0; },
              0},
    Criterion{"it has no borders", [](const Entry& entry) { return entry.fields.contains("window") ? 0.0 : 1.0; }, 0},

    Criterion{"the least compressed", log_bytes, 0.3},
    Criterion{"the oldest", [](const Entry& entry) { return -entry.date().count(); }, 2},
    Criterion{"the least compressed", log_bytes, 0},
    Criterion{"the shortest path", [](const Entry& entry) { return -1.0 * entry.location.path.native().size(); }, 0},
};

}  // namespace

std::string choose_keeper(std::vector<Entry>& files) {
  std::ranges::sort(files, {}, [](const Entry& entry) -> const Path& { return entry.location.path; });
  auto end = files.end();
  for (const Criterion& criterion : kCriteria) {
    const double best = criterion.merit(*std::ranges::max_element(files.begin(), end, {}, criterion.merit));
    end = std::stable_partition(files.begin(), end,
                                [&](const Entry& entry) { return criterion.merit(entry) >= best - criterion.slack; });
    if (end == files.begin() + 1) return criterion.reason;
  }
  return "as good as any";
}

}  // namespace saccade::library
