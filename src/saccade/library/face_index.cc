#include "saccade/library/face_index.h"

#include <numeric>
#include <ranges>

#include "saccade/base/error.h"
#include "saccade/inference/pull.h"
#include "saccade/library/fields.h"
#include "saccade/media/video_reader.h"

namespace saccade::library {
namespace {

constexpr Seconds kSampleInterval = 1s;

inference::Model installed(const std::string& name, const Library& library) {
  inference::Model model = inference::find_model(name);
  pull_if_missing(model, library.context());
  return model;
}

std::string face_model_of(Library& library, const std::string& otherwise) {
  const std::string name = library.setting(std::format("{}.model", Library::kFaces));
  if (name.empty() && otherwise.empty())
    throw Error("{}: has no faces; 'saccade add --faces' looks for them", library.folder().string());
  return name.empty() ? otherwise : name;
}

void note_face(FaceTracks& tracks, Seconds time, std::vector<float> vector) {
  constexpr float kUnchanged = 0.85F;
  constexpr size_t kRemembered = 24;
  for (FaceTracks::Face& face : tracks.faces | std::views::reverse | std::views::take(kRemembered)) {
    if (time - face.span.end > 3 * kSampleInterval ||
        std::transform_reduce(vector.begin(), vector.end(), face.vector.begin(), 0.F) < kUnchanged)
      continue;
    face.span.end = time;
    return;
  }
  tracks.faces.push_back({{time, time}, std::move(vector)});
}

}  // namespace

FaceIndex::FaceIndex(Library& library) : FaceIndex(library, face_model_of(library, "")) {}

FaceIndex::FaceIndex(Library& library, const std::string& model)
    : FaceIndex(library,
                installed(model.empty() ? face_model_of(library, inference::kDefaultEmbedder) : model, library)) {}

FaceIndex::FaceIndex(Library& library, const inference::Model& model)
    : library_(library),
      version_(inference::version_of(model)),
      finder_(installed(inference::kDefaultFaceFinder, library), library.context().threads),
      embedder_(model, library.context().threads) {
  library.settle_model(Library::kFaces, name_to_store(model), version_, embedder_.dimensions());
}

FaceTracks FaceIndex::detect(const std::string& location) {
  constexpr size_t kMostInFrame = 6;
  constexpr double kSmallestFace = 24;  // pixels
  media::VideoReader reader(location, {.threads = library_.context().threads, .stop = library_.context().stop});
  if (reader.info().live) throw Error("{}: is a live source, which has no end", reader.info().name);
  reader.set_demand({1s / kSampleInterval});
  FaceTracks tracks;
  while (const std::optional<Frame> frame = reader.next()) {
    for (const inference::Face& face : finder_.find(*frame) | std::views::take(kMostInFrame)) {
      const Size size = embedder_.input_size();
      if (face.box.scale() >= kSmallestFace)
        note_face(tracks, frame->time, embedder_.embed(aligned_face(*frame, face, size), size));
    }
  }
  if (library_.context().stopped()) throw Error("{}: interrupted", reader.info().name);
  if (const media::ReadTally tally = reader.tally(); tally.frames > 1) tracks.duration = tally.duration;
  return tracks;
}

void FaceIndex::store(int64_t resource, const FaceTracks& tracks) {
  store::Database& database = library_.database();
  database.transact([&] {
    if (database.integer("SELECT count(*) FROM resources WHERE id = ?", {resource}) == 0) return;
    database.run("DELETE FROM faces WHERE resource = ?", {resource});
    for (const auto& [span, vector] : tracks.faces) {
      database.run(
          "INSERT INTO faces VALUES (NULL, ?, ?, ?, ?)",
          {resource, milliseconds_in(span.start), milliseconds_in(span.end), store::Blob{index::pack(vector)}});
    }
    write_fields(database, {.resource = resource}, {{"faces", {1.0 * tracks.faces.size(), version_}}});
  });
}

bool FaceIndex::has_stored(int64_t resource) const {
  return read_fields(library_.database(), {.resource = resource}).contains("faces");
}

std::vector<Hit> FaceIndex::find(const FaceTracks& tracks, const std::vector<int64_t>* among) {
  constexpr int kNeighbours = 100;
  constexpr float kSamePerson = 0.65F;
  std::vector<float> vectors;
  for (const FaceTracks::Face& face : tracks.faces)
    vectors.insert(vectors.end(), face.vector.begin(), face.vector.end());
  std::map<int64_t, Hit> found;
  std::set<int64_t> listed;
  const auto answers = library_.index_of(Library::kFaces)->search(vectors, kNeighbours, among);
  for (size_t seen = 0; seen < answers.size(); ++seen) {
    for (const index::Neighbour& neighbour : answers[seen]) {
      if (neighbour.similarity < kSamePerson) break;
      library_.database().run(
          "SELECT resource, start_ms, end_ms FROM faces WHERE id = ?", {neighbour.id}, [&](const store::Row& row) {
            match::Comparison& comparison = found
                                                .try_emplace(row.integer(0), Resource{row.integer(0), true},
                                                             match::Comparison{.query_cover = 1, .flags = {"face"}})
                                                .first->second.comparison;
            comparison.similarity = std::max<double>(comparison.similarity, std::min(1.F, neighbour.similarity));
            if (listed.insert(neighbour.id).second)
              comparison.segments.push_back({tracks.faces[seen].span, {row.integer(1) * 1ms, row.integer(2) * 1ms}});
          });
    }
  }
  std::vector<Hit> hits;
  std::ranges::move(found | std::views::values, std::back_inserter(hits));
  return hits;
}

}  // namespace saccade::library
