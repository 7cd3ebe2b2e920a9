#pragma once

#include "saccade/library/fields.h"
#include "saccade/library/library.h"

namespace saccade::library {

struct AddOptions {
  Tags tags;  ///< For every file that is named, new or not.
  bool panorama = false;
  bool faces = false, subjects = false;
  std::string face_model;  ///< Empty for the library's, or the default.
  /// The quick pass only skims each video, and makes it searchable by a few frames.
  enum class QuickPass { kIfLarge, kAlways, kOnly };
  QuickPass quick_pass = QuickPass::kIfLarge;

  /// Called after the quick pass, with the time that the rest should take.
  std::function<void(Seconds)> skimmed;
};

/// Numbers of files.
struct AddReport {
  int added = 0;       ///< As new resources.
  int duplicates = 0;  ///< As further locations.
  int failed = 0;
  int unchanged = 0, moved = 0;
  int changed = 0;  ///< These are counted as added, duplicates or failed too.
  int vanished = 0, offline = 0;
  int pending = 0;                  ///< Left for a later add, whether skimmed or not.
  std::optional<Seconds> estimate;  ///< For those, after a quick pass.
  std::vector<Path> unknown;        ///< Paths that were named, but are neither there nor in the library.
  std::vector<std::string> warnings;
};

/// Brings the library up to date with the files and folders; with none, with all that were named before. Each file is
/// committed as it is done, so a stop or a crash loses only those under way. Throws if the library cannot be written.
AddReport add(Library& library, const std::vector<Path>& paths, const AddOptions& options = {});

}  // namespace saccade::library
