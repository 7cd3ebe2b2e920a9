#include "saccade/library/resources.h"

#include "saccade/base/error.h"
#include "saccade/library/match/fingerprint.h"

namespace saccade::library {
namespace {

constexpr size_t kLandmarkBytes = 6;

/// Each is x and y in 255ths, then its signs, the low byte first.
std::string pack_landmarks(std::span<const match::Landmark> landmarks, size_t most) {
  std::string bytes;
  for (const match::Landmark& landmark : landmarks.first(std::min(most, landmarks.size()))) {
    for (const double place : {landmark.place.x, landmark.place.y})
      bytes += static_cast<char>(std::lround(255 * std::clamp(place, 0.0, 1.0)));
    for (unsigned shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(landmark.signs >> shift);
  }
  return bytes;
}

std::vector<match::Landmark> unpack_landmarks(std::string_view bytes) {
  std::vector<match::Landmark> landmarks;
  for (; bytes.size() >= kLandmarkBytes; bytes.remove_prefix(kLandmarkBytes)) {
    const auto at = [&](size_t index) -> uint32_t { return static_cast<uint8_t>(bytes[index]); };
    landmarks.push_back({{at(0) / 255.0, at(1) / 255.0}, at(2) | at(3) << 8U | at(4) << 16U | at(5) << 24U});
  }
  return landmarks;
}

}  // namespace

int64_t milliseconds_in(Seconds time) { return std::llround(time / 1ms); }

int64_t write_resource(store::Database& database, std::span<const match::ExtractedView> views, bool finished) {
  const match::View& whole = views.front().view;
  const size_t most_landmarks = whole.is_picture() ? 64 : 22;
  const int64_t id = database.integer("INSERT INTO resources VALUES (NULL, ?, ?, ?, ?) RETURNING id",
                                      {int64_t{finished}, int64_t{views.size() > 1}, whole.duration.count(),
                                       finished ? int64_t{match::fingerprints_near(whole).front()} : -1});
  for (int64_t number = 0; const match::ExtractedView& extracted : views) {
    const int64_t view =
        database.integer("INSERT INTO views VALUES (NULL, ?, ?, ?, ?) RETURNING id",
                         {id, number++, extracted.view.aspect, store::Blob{extracted.thumbnails_to_store().encode()}});
    for (const match::Keyframe& keyframe : extracted.view.keyframes) {
      database.run("INSERT INTO keyframes VALUES (NULL, ?, ?, ?, ?)",
                   {view, milliseconds_in(keyframe.time), store::Blob{index::pack(keyframe.vector)},
                    store::Blob{pack_landmarks(keyframe.landmarks, most_landmarks)}});
    }
  }
  return id;
}

StoredView read_view(store::Database& database, int64_t id) {
  StoredView stored;
  database.run(
      "SELECT resource, finished, panorama, duration, number, aspect, strip FROM views "
      "JOIN resources ON resources.id = resource WHERE views.id = ?",
      {id}, [&](const store::Row& row) {
        stored.resource = {row.integer(0), row.integer(1) != 0, row.integer(2) != 0, Seconds(row.real(3))};
        stored.number = static_cast<int>(row.integer(4));
        stored.view = {row.real(5), stored.resource.duration, match::ThumbnailSequence::decode(row.bytes(6))};
      });
  if (stored.resource.id == 0) throw Error("its stored thumbnails are missing");
  database.run("SELECT time_ms, vector, landmarks FROM keyframes WHERE view = ? ORDER BY id", {id},
               [&](const store::Row& row) {
                 stored.view.keyframes.push_back(
                     {row.integer(0) * 1ms, index::unpack(row.bytes(1)), unpack_landmarks(row.bytes(2))});
               });
  return stored;
}

std::pair<match::Keyframe, double> read_landmarks(store::Database& database, int64_t keyframe) {
  std::pair<match::Keyframe, double> found({}, 1);
  database.run("SELECT landmarks, aspect FROM keyframes JOIN views ON views.id = view WHERE keyframes.id = ?",
               {keyframe},
               [&](const store::Row& row) { found = {{.landmarks = unpack_landmarks(row.bytes(0))}, row.real(1)}; });
  return found;
}

int64_t count_unfinished(store::Database& database) {
  return database.integer("SELECT count(*) FROM resources WHERE fingerprint = -1");
}

int64_t main_view_of(store::Database& database, int64_t resource) {
  return database.integer("SELECT id FROM views WHERE resource = ? AND number = 0", {resource});
}

std::optional<int64_t> recognise(store::Database& database, const match::View& view, bool panorama) {
  // A fixed camera's recordings may all share one fingerprint and length. What is missed here is linked later.
  constexpr size_t kMostTries = 12;
  constexpr Seconds kSlack = 0.3s;
  std::vector<int64_t> suspects;
  for (const uint32_t fingerprint : match::fingerprints_near(view)) {
    if (suspects.size() == kMostTries) break;
    database.run("SELECT id FROM resources WHERE fingerprint = ? AND duration BETWEEN ? AND ? AND panorama = ? LIMIT ?",
                 {int64_t{fingerprint}, (view.duration - kSlack).count(), (view.duration + kSlack).count(),
                  int64_t{panorama}, static_cast<int64_t>(kMostTries - suspects.size())},
                 [&](const store::Row& row) { suspects.push_back(row.integer(0)); });
  }
  for (const int64_t suspect : suspects) {
    try {
      if (match::is_plain_copy(view, read_view(database, main_view_of(database, suspect)).view)) return suspect;
    } catch (const Error&) {
      continue;  // damage is for `library check` to mend
    }
  }
  return std::nullopt;
}

}  // namespace saccade::library
