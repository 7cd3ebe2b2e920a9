#include "saccade/library/face_index.h"

#include <Eigen/Core>
#include <numeric>
#include <ranges>
#include <sstream>

#include "saccade/base/error.h"
#include "saccade/inference/pull.h"
#include "saccade/inference/text_embedder.h"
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

inference::Model lenient(inference::Model finder) {
  constexpr double kDoubtfulScore = 0.5;
  finder.manifest.confidence = std::min(finder.manifest.confidence, kDoubtfulScore);
  return finder;
}

/// What siglip-base makes of any face, in ten-thousandths. Without it, strangers are nearly as alike as one person is.
const Eigen::VectorXf& mean_face() {
  static const Eigen::VectorXf kMean = [] {
    std::istringstream text(
#include "face_mean.txt.inc"
    );
    const std::vector<float> values{std::istream_iterator<float>(text), {}};
    return (Eigen::Map<const Eigen::VectorXf>(values.data(), std::ssize(values)) / 10'000).eval();
  }();
  return kMean;
}

std::string face_model_of(Library& library, const std::string& otherwise) {
  const std::string name = library.setting(std::format("{}.model", Library::kFaces));
  if (name.empty() && otherwise.empty())
    throw Error("{}: has no faces; 'saccade add --faces' looks for them", library.folder().string());
  return name.empty() ? otherwise : name;
}

/// Gives its number.
size_t note_face(FaceTracks& tracks, Seconds time, std::vector<float> vector) {
  constexpr float kUnchanged = 0.85F;
  constexpr size_t kRemembered = 24;
  for (FaceTracks::Face& face : tracks.faces | std::views::reverse | std::views::take(kRemembered)) {
    if (time - face.span.end > 3 * kSampleInterval ||
        std::transform_reduce(vector.begin(), vector.end(), face.vector.begin(), 0.F) < kUnchanged)
      continue;
    face.span.end = time;
    return &face - tracks.faces.data();
  }
  tracks.faces.push_back({{time, time}, std::move(vector)});
  return tracks.faces.size() - 1;
}

}  // namespace

FaceIndex::FaceIndex(Library& library) : FaceIndex(library, face_model_of(library, "")) {}

FaceIndex::FaceIndex(Library& library, const std::string& model)
    : FaceIndex(library,
                installed(model.empty() ? face_model_of(library, inference::kDefaultTextEmbedder) : model, library)) {}

FaceIndex::FaceIndex(Library& library, const inference::Model& model)
    : library_(library),
      siglip_(model.manifest.name == inference::kDefaultTextEmbedder),
      clear_score_(inference::find_model(inference::kDefaultFaceFinder).manifest.confidence),
      version_(inference::version_of(model)),
      finder_(lenient(installed(inference::kDefaultFaceFinder, library)), library.context().threads),
      embedder_(model, library.context().threads) {
  library.settle_model(Library::kFaces, name_to_store(model), version_, embedder_.dimensions());
}

std::vector<float> FaceIndex::describe(const Frame& frame, const inference::Face& face) {
  constexpr double kWithHair = 5.5;  // by which SigLIP tells people apart better than by the face alone
  const Size size = embedder_.input_size();
  if (!siglip_) return embedder_.embed(aligned_face(frame, face, size), size);
  std::vector<float> vector = embedder_.embed(aligned_face(frame, face, size, kWithHair), size);
  if (Eigen::Map<Eigen::VectorXf> own(vector.data(), std::ssize(vector)); own.size() == mean_face().size())
    own = (own - mean_face()).normalized();
  return vector;
}

FaceTracks FaceIndex::detect(const std::string& location, bool query) {
  // Describing takes far longer than finding, so a face that stays in its place is described only now and then.
  constexpr Seconds kLongestTrusted = 3.5s;
  constexpr double kSamePlace = 0.6;
  constexpr size_t kMostInFrame = 6;
  constexpr double kSmallestFace = 24;  // pixels
  media::VideoReader reader(location, {.threads = library_.context().threads, .stop = library_.context().stop});
  if (reader.info().live) throw Error("{}: is a live source, which has no end", reader.info().name);
  reader.set_demand({1s / kSampleInterval});
  FaceTracks tracks;
  struct Seen {
    Box box;
    Seconds described{};
    size_t number = 0;
  };
  std::vector<Seen> before;
  std::optional<std::pair<Frame, inference::Face>> doubtful;
  while (const std::optional<Frame> frame = reader.next()) {
    std::vector<Seen> now;
    for (const inference::Face& face : finder_.find(*frame) | std::views::take(kMostInFrame)) {
      if (face.box.scale() < kSmallestFace) continue;
      if (face.score < clear_score_) {
        if (query && (!doubtful || face.score > doubtful->second.score)) doubtful.emplace(*frame, face);
        continue;
      }
      const auto same = std::ranges::find_if(before, [&](const Seen& seen) {
        return overlap(seen.box, face.box) > kSamePlace && frame->time - seen.described < kLongestTrusted;
      });
      now.push_back(same != before.end()
                        ? *same
                        : Seen{face.box, frame->time, note_face(tracks, frame->time, describe(*frame, face))});
      tracks.faces[now.back().number].span.end = frame->time;
    }
    before = std::move(now);
  }
  if (tracks.faces.empty() && doubtful)
    note_face(tracks, doubtful->first.time, describe(doubtful->first, doubtful->second));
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
  const float same_person = siglip_ ? 0.53F : 0.65F;  // which about one pair of strangers in a thousand reaches
  std::vector<float> vectors;
  for (const FaceTracks::Face& face : tracks.faces)
    vectors.insert(vectors.end(), face.vector.begin(), face.vector.end());
  std::map<int64_t, Hit> found;
  std::set<int64_t> listed;
  const auto answers = library_.index_of(Library::kFaces)->search(vectors, kNeighbours, among);
  for (size_t seen = 0; seen < answers.size(); ++seen) {
    for (const index::Neighbour& neighbour : answers[seen]) {
      if (neighbour.similarity < same_person) break;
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
