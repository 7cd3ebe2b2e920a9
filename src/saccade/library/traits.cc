#include "saccade/library/traits.h"

#include "saccade/base/error.h"
#include "saccade/base/parallel.h"
#include "saccade/media/capture_time.h"
#include "saccade/media/sound_reader.h"

namespace saccade::library {
namespace {

static_assert(std::endian::native == std::endian::little, "sound prints are stored as they lie in memory");

match::SoundPrint unpack_sound(const std::string& bytes) {
  match::SoundPrint print(bytes.size() / sizeof(uint32_t));
  std::ranges::copy_n(bytes.data(), std::ssize(print) * 4, reinterpret_cast<char*>(print.data()));
  return print;
}

}  // namespace

match::SoundPrint sound_print_of(const std::string& file, bool with_pictures, const StopFlag* stop) {
  using enum media::SoundReader::Timing;
  media::SoundReader reader(file, match::kSoundPrintRate, with_pictures ? kWithPictures : kAsStored);
  if (!reader.has_sound()) return {};
  return match::print_sound([&](size_t samples) {
    if (stop != nullptr && stop->requested()) throw Error("{}: interrupted", file);
    return reader.read(samples);
  });
}

Traits Traits::of(const Path& file, bool picture, bool has_sound, const StopFlag* stop) try {
  return {picture ? media::capture_time(file) : "", has_sound ? sound_print_of(file, true, stop) : match::SoundPrint()};
} catch (const Error&) {
  if (stop != nullptr && stop->requested()) throw;
  return {};
}

void write_traits(store::Database& database, int64_t location, const Traits& traits) {
  const std::string sound(reinterpret_cast<const char*>(traits.sound.data()), traits.sound.size() * sizeof(uint32_t));
  database.run("INSERT OR REPLACE INTO traits SELECT id, ?, ? FROM locations WHERE id = ?",
               {traits.taken, store::Blob{sound}, location});
}

std::optional<Traits> read_traits(store::Database& database, int64_t location) {
  std::optional<Traits> traits;
  database.run("SELECT taken, sound FROM traits WHERE location = ?", {location},
               [&](const store::Row& row) { traits = {row.bytes(0), unpack_sound(row.bytes(1))}; });
  return traits;
}

std::string time_taken(store::Database& database, int64_t location) {
  std::string taken;
  database.run("SELECT taken FROM traits WHERE location = ?", {location},
               [&](const store::Row& row) { taken = row.bytes(0); });
  return taken;
}

void complete_traits(store::Database& database, const Context& context) {
  std::vector<int64_t> lacking;
  database.run("SELECT id FROM locations WHERE NOT dead AND id NOT IN (SELECT location FROM traits)", {},
               [&](const store::Row& row) { lacking.push_back(row.integer(0)); });
  const size_t batch = 4UL * context.threads;
  for (size_t first = 0; first < lacking.size() && !context.stopped(); first += batch) {
    context.report({"Listening", 1.0 * first / lacking.size(), std::format("{} of {}", first, lacking.size())});
    std::vector<Entry> files;
    for (const int64_t id : std::span(lacking).subspan(first, std::min(batch, lacking.size() - first))) {
      const std::optional<Location> location = location_numbered(database, id);
      if (location && location->finished && location->presence() == Presence::kPresent)
        files.push_back(Entry::of(database, *location));
    }
    const auto found = in_parallel(files.size(), context.threads, [&](size_t i) -> std::optional<Traits> {
      try {
        return Traits::of(files[i].location.path, files[i].location.duration == 0s,
                          files[i].fields.get<bool>("sound") == true, context.stop);
      } catch (const Error&) {
        return std::nullopt;  // it was stopped
      }
    });
    database.transact([&] {
      for (size_t i = 0; i < files.size(); ++i) {
        if (const std::optional<Traits>& traits = found[i]) write_traits(database, files[i].location.id, *traits);
      }
    });
  }
}

void for_each_sound(store::Database& database, const std::function<void(int64_t, const match::SoundPrint&)>& visit) {
  database.run("SELECT location, sound FROM traits WHERE length(sound) > 0", {},
               [&](const store::Row& row) { visit(row.integer(0), unpack_sound(row.bytes(1))); });
}

}  // namespace saccade::library
