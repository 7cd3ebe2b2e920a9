#pragma once

// What files with the same pictures may still differ in.

#include "saccade/library/locations.h"
#include "saccade/library/match/sound_print.h"

namespace saccade::library {

struct Traits {
  std::string taken;  ///< Of a photo, as media::capture_time() gives it.
  match::SoundPrint sound;

  /// What cannot be read is left empty. Throws on a stop.
  static Traits of(const Path& file, bool picture, bool has_sound, const StopFlag* stop);
};

/// Of a file's main sound. Throws if that cannot be decoded, and on a stop.
match::SoundPrint sound_print_of(const std::string& file, bool with_pictures, const StopFlag* stop);

void write_traits(store::Database& database, int64_t location, const Traits& traits);
std::optional<Traits> read_traits(store::Database& database, int64_t location);
/// Empty if it is not known.
std::string time_taken(store::Database& database, int64_t location);

/// Reads the traits of the files that are there, and have none yet.
void complete_traits(store::Database& database, const Context& context);
/// Gives `visit` each location that has sound.
void for_each_sound(store::Database& database, const std::function<void(int64_t, const match::SoundPrint&)>& visit);

}  // namespace saccade::library
