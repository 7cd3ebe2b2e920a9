#include "saccade/library/companions.h"

#include <ranges>

#include "saccade/base/error.h"
#include "saccade/base/text.h"
#include "saccade/media/endings.h"

namespace saccade::library {
namespace {

using NameIndex = std::multimap<std::string, Path>;
constexpr std::string_view kNumerals = "0123456789";

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

std::string ending_of(const Path& file) { return lower(file.extension().string()); }

bool is_playlist_or_project(const Path& file) {
  return is_among(ending_of(file), {".m3u", ".m3u8", ".pls", ".xspf", ".cue", ".ffconcat", ".edl", ".otio", ".fcpxml",
                                    ".xml", ".kdenlive", ".mlt", ".osp", ".pto", ".html", ".htm", ".md", ".tex"});
}

/// What media centres give to a folder's one film, whatever that is called.
bool goes_with_sole_video(const Path& file) {
  return is_among(ending_of(file), {".srt", ".ass", ".ssa", ".vtt", ".sub", ".idx", ".sup", ".nfo"}) ||
         is_among(lower(file.stem().string()), {"subs", "subtitles", "poster", "fanart"});
}

/// A folder whose files only work together: a disc, a camera's card, a saved page, or another program's library.
bool is_package(const Path& folder) {
  const std::string name = lower(folder.filename().string());
  const bool saved_page =
      name.ends_with("_files") && exists(Path(folder.native().substr(0, folder.native().size() - 6) + ".html"));
  return saved_page || is_among(name, {"video_ts", "bdmv", "avchd", "xdroot", "m4root", "bpav"}) ||
         is_among(ending_of(folder),
                  {".photoslibrary", ".aplibrary", ".fcpbundle", ".imovielibrary", ".lrdata", ".app", ".library"});
}

auto names_starting(const NameIndex& names, const std::string& start) {
  return std::ranges::subrange(names.lower_bound(start), names.end()) |
         std::views::take_while([start](const auto& named) { return named.first.starts_with(start); }) |
         std::views::values;
}

/// Stems that cameras give to a file's companions: Apple's edits, and GoPro's small copies.
std::vector<std::string> stems_of(const std::string& stem) {
  std::vector stems{stem};
  if (stem.starts_with("img_e")) stems.push_back("img_" + stem.substr(5));
  if (stem.starts_with("img_")) stems.insert(stems.end(), {"img_e" + stem.substr(4), "img_o" + stem.substr(4)});
  if (stem.size() == 8 && (stem.starts_with("gx") || stem.starts_with("gh"))) stems.push_back("gl" + stem.substr(2));
  return stems;
}

void add_namesakes(const NameIndex& names, const Path& file, std::set<Path>& found) {
  const std::string stem = lower(file.stem().string());
  const bool picture = media::looks_like_picture(file);
  for (const std::string& start : stems_of(stem))
    std::ranges::copy(names_starting(names, start + "."), std::inserter(found, found.end()));
  // "film-poster.jpg" and "film_en.srt" belong with "film.mp4". "film-2.mp4" is another film.
  for (const char* separator : {"-", "_", "m01."}) {
    for (const Path& other : names_starting(names, stem + separator)) {
      if (!media::looks_like_video(other) && !(picture && media::looks_like_picture(other))) found.insert(other);
    }
  }
  for (size_t end = 0; picture && (end = stem.find_first_of(".-_", end + 1)) != std::string::npos;) {
    std::ranges::copy_if(names_starting(names, stem.substr(0, end) + "."), std::inserter(found, found.end()),
                         media::looks_like_video);
  }
}

/// The other parts of "film cd1.avi". And of "frame_0007.png", copies that are numbered alike: a frame that repeats in
/// a sequence is no spare.
void add_other_parts(const NameIndex& names, const Path& file, const std::set<Path>& copies, std::set<Path>& found) {
  constexpr size_t kFewestSequenceDigits = 3;
  const std::string stem = lower(file.stem().string()), start = stem.substr(0, stem.find_last_not_of(kNumerals) + 1);
  if (start == stem) return;
  const auto numbered_alike = [&](const Path& other) {
    const std::string name = lower(other.stem().string());
    return other.parent_path() == file.parent_path() && other.extension() == file.extension() &&
           name.size() == stem.size() && name.starts_with(start) &&
           name.find_first_not_of(kNumerals, start.size()) == std::string::npos;
  };
  const std::string_view words = trim(start), word = words.substr(words.find_last_of(" .-_") + 1);
  const auto add = std::inserter(found, found.end());
  if (is_among(word, {"cd", "dvd", "disc", "disk", "part", "pt"}))
    std::ranges::copy_if(names_starting(names, start), add, numbered_alike);
  if (stem.size() - start.size() >= kFewestSequenceDigits) std::ranges::copy_if(copies, add, numbered_alike);
}

bool names_file(const std::string& text, const std::string& name) {
  for (size_t at = 0; (at = text.find(name, at)) != std::string::npos; ++at) {
    if (at == 0 || std::isalnum(static_cast<unsigned char>(text[at - 1])) == 0) return true;
  }
  return false;
}

}  // namespace

const CompanionFinder::Listing& CompanionFinder::listing_of(const Path& folder) {
  constexpr size_t kLargestPlaylist = 4 << 20;
  if (const auto known = listings_.find(folder); known != listings_.end()) return known->second;
  Listing listing;
  int videos = 0;
  std::error_code failure;
  for (std::filesystem::directory_iterator entry(folder, failure), end; !failure && entry != end;
       entry.increment(failure)) {
    const Path& path = entry->path();
    if (path.filename().native().starts_with('.')) continue;
    videos += media::looks_like_video(path) ? 1 : 0;
    if (goes_with_sole_video(path)) listing.of_sole_video.push_back(path);
    std::error_code unknown;
    if (entry->is_directory(unknown)) continue;
    listing.by_name.emplace(lower(path.filename().string()), path);
    if (is_playlist_or_project(path) && entry->file_size(unknown) <= kLargestPlaylist)
      listing.playlists.emplace_back(path, read_file(path, kLargestPlaylist));
  }
  if (failure) throw Error("{}: {}", folder.string(), failure.message());
  if (videos != 1) listing.of_sole_video.clear();
  return listings_[folder] = std::move(listing);
}

std::set<Path> CompanionFinder::companions_of(const Path& file, const std::set<Path>& copies) {
  const Listing& listing = listing_of(file.parent_path());
  std::set<Path> found;
  add_namesakes(listing.by_name, file, found);
  std::erase_if(found, [&](const Path& other) { return copies.contains(other); });
  add_other_parts(listing.by_name, file, copies, found);
  if (media::looks_like_video(file) || std::ranges::count(listing.of_sole_video, file) > 0)
    found.insert(listing.of_sole_video.begin(), listing.of_sole_video.end());
  if (std::ranges::count(listing.of_sole_video, file) > 0)
    std::ranges::copy_if(listing.by_name | std::views::values, std::inserter(found, found.end()),
                         media::looks_like_video);
  const std::string name = file.filename().string();
  for (const auto& [playlist, text] : listing.playlists) {
    if (names_file(text, name) || names_file(text, escaped(name, '%', "-._~"))) found.insert(playlist);
  }
  for (Path above = file.parent_path(); above.has_relative_path(); above = above.parent_path()) {
    if (is_package(above)) found.insert(above);
  }
  found.erase(file);
  return found;
}

}  // namespace saccade::library
