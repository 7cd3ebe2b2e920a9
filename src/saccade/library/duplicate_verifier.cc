#include "saccade/library/duplicate_verifier.h"

#include "saccade/base/error.h"
#include "saccade/library/locations.h"
#include "saccade/media/frame_at.h"

namespace saccade::library {
namespace {

/// Two videos' clocks are matched to better than this.
constexpr Seconds kSteady = 0.5s;

match::DetailImage detail_at(const std::string& file, Seconds time, const Box& window) {
  const std::optional<Frame> frame = media::frame_at(file, time);
  if (!frame) throw Error("{}: cannot be read again", file);
  return match::DetailImage::of(*frame, window);
}

/// A few of the moments around which the thumbnails do not change, if those are many.
std::vector<Seconds> steady_moments(const match::View& view) {
  constexpr double kUnchanged = 0.15, kLeastShare = 0.4;
  constexpr size_t kMost = 5;
  const match::ThumbnailSequence& thumbnails = view.thumbnails;
  std::vector<Seconds> all, few;
  for (Seconds time = kSteady; time + kSteady < view.duration; time += kSteady) {
    if (image::mean_difference(thumbnails.picture(thumbnails.nearest(time - kSteady)),
                               thumbnails.picture(thumbnails.nearest(time + kSteady))) < kUnchanged)
      all.push_back(time);
  }
  if (all.size() * kSteady < kLeastShare * view.duration) return {};
  for (size_t i = 0, count = std::min(kMost, all.size()); i < count; ++i)
    few.push_back(all[(2 * i + 1) * all.size() / (2 * count)]);
  return few;
}

}  // namespace

DuplicateVerifier::DuplicateVerifier(store::Database& database, std::string query,
                                     const match::ExtractedView& extracted)
    : database_(database), query_(std::move(query)), extracted_(extracted) {}

const std::vector<DuplicateVerifier::Still>& DuplicateVerifier::stills() {
  if (stills_) return *stills_;
  std::vector<Still> stills;
  if (extracted_.view.is_picture()) stills.push_back({0s, detail_at(query_, 0s, extracted_.window)});
  for (const Seconds time : extracted_.view.is_picture() ? std::vector<Seconds>() : steady_moments(extracted_.view)) {
    match::DetailImage before = detail_at(query_, time - kSteady, extracted_.window);
    if (agree_in_detail(before, detail_at(query_, time + kSteady, extracted_.window), {}, match::AllowedEdits::kVideo))
      stills.push_back({time, std::move(before)});
  }
  return stills_.emplace(std::move(stills));
}

std::optional<bool> DuplicateVerifier::agrees(int64_t resource, const match::Segment& segment, int turns) try {
  if (stills().empty()) return true;
  const std::vector<Entry> entries = entries_of(database_, resource);
  const auto entry = std::ranges::find(entries, Presence::kPresent, &Entry::presence);
  if (entry == entries.end()) return std::nullopt;
  const match::AllowedEdits allowed =
      extracted_.view.is_picture() ? match::AllowedEdits::kPicture : match::AllowedEdits::kVideo;
  int votes = 0;
  for (auto [time, detail] : stills()) {
    if (time < segment.query.start || time > segment.query.end) continue;
    for (int turn = 0; turn < turns; ++turn) detail = detail.turned();
    const Seconds there = segment.candidate.start + (time - segment.query.start) * segment.speed;
    votes += agree_in_detail(detail, detail_at(entry->location.path, there, entry->window()), segment.warp, allowed)
                 ? 1
                 : -1;
  }
  return votes > 0;
} catch (const Error&) {
  return std::nullopt;
}

void DuplicateVerifier::verify(std::span<Hit> hits, bool keep_unreadable) {
  // A thousand screenshots of one program would each be read again for every other.
  constexpr int kMostRefusals = 4;
  int refusals = 0;
  for (auto& [resource, comparison, turns, location] : hits) {
    if (!comparison.duplicate) continue;
    const std::optional<bool> verdict =
        refusals < kMostRefusals ? agrees(resource.id, comparison.longest(), turns) : false;
    comparison.duplicate = verdict.value_or(keep_unreadable);
    if (verdict == false) comparison.flags.emplace_back("differs");
    refusals += comparison.duplicate ? 0 : 1;
  }
}

}  // namespace saccade::library
