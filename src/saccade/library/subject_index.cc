#include "saccade/library/subject_index.h"

#include <numeric>

#include "saccade/base/error.h"
#include "saccade/inference/pull.h"
#include "saccade/inference/text_embedder.h"
#include "saccade/library/resources.h"
#include "saccade/media/video_reader.h"

namespace saccade::library {
namespace {

inference::Model subject_model(const Library& library) {
  inference::Model model = inference::find_model(inference::kDefaultTextEmbedder);
  pull_if_missing(model, library.context());
  return model;
}

/// The keyframes that are worth a model's time: apart in time, and unlike the last that was chosen.
std::vector<Seconds> moments_in(const match::View& view, float alike) {
  constexpr Seconds kShortestGap = 2s, kLongestGap = 30s;
  std::vector<Seconds> moments;
  const match::Keyframe* last = nullptr;
  for (const match::Keyframe& keyframe : view.keyframes) {
    const Seconds gap = last != nullptr ? keyframe.time - last->time : kLongestGap;
    if (gap < kShortestGap) continue;
    if (gap < kLongestGap &&
        std::inner_product(keyframe.vector.begin(), keyframe.vector.end(), last->vector.begin(), 0.F) >= alike)
      continue;
    moments.push_back((last = &keyframe)->time);
  }
  return moments.empty() ? std::vector{view.duration / 2} : moments;
}

}  // namespace

SubjectIndexer::SubjectIndexer(Library& library) : SubjectIndexer(library, subject_model(library)) {}

SubjectIndexer::SubjectIndexer(Library& library, const inference::Model& model)
    : library_(library), version_(inference::version_of(model)), embedder_(model, library.context().threads) {
  library.settle_model(Library::kSubjects, name_to_store(model), version_, embedder_.dimensions());
}

std::vector<SubjectIndexer::Subject> SubjectIndexer::describe(const Location& location) {
  constexpr double kRate = 3;  // as the keyframes were chosen at
  store::Database& database = library_.database();
  const std::vector<Seconds> moments = moments_in(read_view(database, main_view_of(database, location.resource)).view,
                                                  library_.descriptor().traits().alike);
  media::VideoReader reader(location.path, {.threads = library_.context().threads, .stop = library_.context().stop});
  reader.set_demand({kRate, embedder_.input_size().height});
  std::vector<Subject> subjects;
  for (std::optional<Frame> frame; subjects.size() < moments.size() && (frame = reader.next());) {
    if (frame->time + 0.5s / kRate < moments[subjects.size()]) continue;
    if (!subjects.empty()) subjects.back().span.end = frame->time;
    subjects.push_back({{frame->time, location.duration}, embedder_.embed(*frame)});
  }
  if (library_.context().stopped()) throw Error("{}: interrupted", location.path.string());
  return subjects;
}

void SubjectIndexer::store(int64_t resource, std::span<const Subject> subjects) {
  store::Database& database = library_.database();
  database.transact([&] {
    if (database.integer("SELECT count(*) FROM resources WHERE id = ?", {resource}) == 0) return;
    database.run("DELETE FROM subjects WHERE resource = ?", {resource});
    for (const auto& [span, vector] : subjects) {
      database.run(
          "INSERT INTO subjects VALUES (NULL, ?, ?, ?, ?)",
          {resource, milliseconds_in(span.start), milliseconds_in(span.end), store::Blob{index::pack(vector)}});
    }
    write_fields(database, {.resource = resource}, {{"subjects", {1.0 * subjects.size(), version_}}});
  });
}

bool SubjectIndexer::has_stored(int64_t resource) const {
  return read_fields(library_.database(), {.resource = resource}).contains("subjects");
}

std::map<int64_t, Snippet> locations_showing(Library& library, const std::string& text) {
  // Cosines. A picture of the thing has about 0.1, and one of something else about -0.03.
  constexpr float kLeast = 0.05F, kSure = 0.15F, kBelowBest = 0.06F;
  if (library.index_of(Library::kSubjects) == nullptr) return {};
  const std::vector<float> wanted =
      inference::TextEmbedder(subject_model(library), library.context().threads).embed("a photo of " + text);
  // Words lie far from all pictures, where an index that was fitted to the pictures is a poor guide.
  std::map<int64_t, Snippet> found;
  double best = 0;
  library.database().run("SELECT vector, start_ms, end_ms, locations.id FROM subjects JOIN locations USING (resource)",
                         {}, [&](const store::Row& row) {
                           const std::vector<float> seen = index::unpack(row.bytes(0));
                           if (seen.size() != wanted.size()) throw Error("its stored subjects are damaged");
                           const double cosine = std::transform_reduce(seen.begin(), seen.end(), wanted.begin(), 0.F);
                           best = std::max(best, cosine);
                           if (cosine >= kLeast && cosine > found[row.integer(3)].score)
                             found[row.integer(3)] = {
                                 "shows", text, cosine, {row.integer(1) * 1ms, row.integer(2) * 1ms}};
                         });
  std::erase_if(found, [&](const auto& entry) { return entry.second.score < best - kBelowBest; });
  for (Snippet& snippet : found | std::views::values) snippet.score = std::min(1.0, snippet.score / kSure);
  return found;
}

}  // namespace saccade::library
