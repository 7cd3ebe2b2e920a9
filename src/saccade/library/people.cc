#include "saccade/library/people.h"

#include <numeric>
#include <ranges>

#include "saccade/base/error.h"
#include "saccade/library/fields.h"
#include "saccade/media/video_reader.h"

namespace saccade::library {
namespace {

constexpr Seconds kGlanceGap = 1s;

inference::Model installed(const std::string& name, const Library& library) {
  inference::Model model = inference::find_model(name);
  library.means().install(model);
  return model;
}

std::string face_model_of(Library& library, const std::string& otherwise) {
  const std::string name = library.setting(std::format("{}.model", Library::kFaces));
  if (name.empty() && otherwise.empty())
    throw Error("{}: has no faces; 'saccade add --faces' looks for them", library.folder().string());
  return name.empty() ? otherwise : name;
}

void note_face(Sightings& sightings, Seconds time, std::vector<float> vector) {
  constexpr float kUnchanged = 0.85F;
  constexpr size_t kRemembered = 24;
  for (Sightings::Face& face : sightings.faces | std::views::reverse | std::views::take(kRemembered)) {
    if (time - face.span.end > 3 * kGlanceGap ||
        std::transform_reduce(vector.begin(), vector.end(), face.vector.begin(), 0.F) < kUnchanged)
      continue;
    face.span.end = time;
    return;
  }
  sightings.faces.push_back({{time, time}, std::move(vector)});
}

}  // namespace

People::People(Library& library) : People(library, face_model_of(library, "")) {}

People::People(Library& library, const std::string& model)
    : People(library, installed(model.empty() ? face_model_of(library, inference::kDefaultEmbedder) : model, library)) {
}

People::People(Library& library, const inference::Model& model)
    : library_(library),
      version_(inference::version_of(model)),
      finder_(installed(inference::kDefaultFaceFinder, library), library.means().threads),
      embedder_(model, library.means().threads) {
  library.settle_model(Library::kFaces, name_to_store(model), version_, embedder_.dimensions());
}

Sightings People::watch(const std::string& location) {
  constexpr size_t kMostInFrame = 6;
  constexpr double kSmallestFace = 24;  // pixels
  media::VideoReader reader(location, {.threads = library_.means().threads, .stop = library_.means().stop});
  if (reader.info().live) throw Error("{}: is a live source, which has no end", reader.info().name);
  reader.set_demand({1s / kGlanceGap});
  Sightings sightings;
  while (const std::optional<Frame> frame = reader.next()) {
    for (const inference::Face& face : finder_.find(*frame) | std::views::take(kMostInFrame)) {
      const Size size = embedder_.input_size();
      if (face.box.scale() >= kSmallestFace)
        note_face(sightings, frame->time, embedder_.embed(aligned_face(*frame, face, size), size));
    }
  }
  if (library_.means().stopped()) throw Error("{}: interrupted", reader.info().name);
  if (const media::ReadTally tally = reader.tally(); tally.frames > 1) sightings.duration = tally.duration;
  return sightings;
}

void People::store(int64_t resource, const Sightings& sightings) {
  store::Database& database = library_.database();
  database.transact([&] {
    if (database.integer("SELECT count(*) FROM resources WHERE id = ?", {resource}) == 0) return;
    database.run("DELETE FROM faces WHERE resource = ?", {resource});
    for (const auto& [span, vector] : sightings.faces) {
      database.run(
          "INSERT INTO faces VALUES (NULL, ?, ?, ?, ?)",
          {resource, milliseconds_in(span.start), milliseconds_in(span.end), store::Blob{index::pack(vector)}});
    }
    write_fields(database, {.resource = resource}, {{"faces", {1.0 * sightings.faces.size(), version_}}});
  });
}

bool People::has_stored(int64_t resource) const {
  return read_fields(library_.database(), {.resource = resource}).contains("faces");
}

std::vector<Hit> People::find(const Sightings& sightings, const std::vector<int64_t>* among) {
  constexpr int kNeighbours = 100;
  constexpr float kSamePerson = 0.65F;
  std::vector<float> vectors;
  for (const Sightings::Face& face : sightings.faces)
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
              comparison.segments.push_back({sightings.faces[seen].span, {row.integer(1) * 1ms, row.integer(2) * 1ms}});
          });
    }
  }
  std::vector<Hit> hits;
  std::ranges::move(found | std::views::values, std::back_inserter(hits));
  return hits;
}

}  // namespace saccade::library
