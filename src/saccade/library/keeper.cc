#include "saccade/library/keeper.h"

namespace saccade::library {
namespace {

using File = const KeeperCandidate&;

/// Files are ruled out if they fall short of the best by more than the slack.
struct Criterion {
  const char* reason;
  double (*merit)(File);
  double slack = 0;
};

double lacks(File file, const char* field) { return file.entry->fields.contains(field) ? 0 : 1; }
double has(File file, const char* field) { return file.entry->fields.get<bool>(field) == true ? 1 : 0; }
double log_bytes(File file) { return std::log1p(file.entry->location.facts.bytes); }

// In turn. What cannot be had again comes before quality, and that before convenience.
constexpr std::array kCriteria{
    Criterion{"it has no damage", [](File file) { return lacks(file, "flawed"); }},
    Criterion{"it is in a preferred folder", [](File file) { return -1.0 * file.evidence.preference; }},
    Criterion{"the most pages", [](File file) { return 1.0 * file.evidence.pages; }},
    Criterion{"it is no GIF", [](File file) { return file.entry->text("codec") == "gif" ? 0.0 : 1.0; }},
    Criterion{"the whole picture", [](File file) { return lacks(file, "cropped"); }},
    Criterion{"the larger files are only enlargements", [](File file) { return file.evidence.enlarged ? 0.0 : 1.0; }},
    Criterion{"the highest resolution", [](File file) { return std::log1p(file.entry->number("clarity")); }, 0.04},
    Criterion{"the longest", [](File file) { return file.entry->location.duration.count(); }, 1},
    Criterion{"it has its date, place or camera", [](File file) { return 1.0 * file.evidence.camera_tags; }},
    Criterion{"it has sound", [](File file) { return has(file, "sound"); }},
    Criterion{"the most tracks", [](File file) { return 1.0 * file.evidence.side_tracks; }},
    Criterion{"it has colour", [](File file) { return has(file, "colour"); }},
    Criterion{"it has no borders", [](File file) { return lacks(file, "window"); }},
    Criterion{"the others were made from it", [](File file) { return file.evidence.derived ? 0.0 : 1.0; }},
    Criterion{"it must stay where it is", [](File file) { return file.evidence.held_in_place ? 1.0 : 0.0; }},
    Criterion{"the oldest", [](File file) { return -file.entry->date().count(); }, 2},
    Criterion{"the largest file", log_bytes},
    Criterion{"the shortest path", [](File file) { return -1.0 * file.entry->location.path.native().size(); }},
};

}  // namespace

void KeeperEvidence::take_from(const media::Inventory& inventory) {
  pages = inventory.pages;
  side_tracks = inventory.side_tracks;
  items += std::ssize(inventory.items);
  for (const char* label : {media::kDateTaken, media::kPlace, media::kCamera})
    camera_tags += std::ranges::count(inventory.items, label, &media::InventoryItem::label) > 0 ? 1 : 0;
}

std::string choose_keeper(std::vector<KeeperCandidate>& files) {
  std::ranges::sort(files, {}, [](File file) -> const Path& { return file.entry->location.path; });
  auto end = files.end();
  for (const Criterion& criterion : kCriteria) {
    const double best = criterion.merit(*std::ranges::max_element(files.begin(), end, {}, criterion.merit));
    end = std::stable_partition(files.begin(), end,
                                [&](File file) { return criterion.merit(file) >= best - criterion.slack; });
    if (end == files.begin() + 1) return criterion.reason;
  }
  return "as good as any";
}

}  // namespace saccade::library
