#pragma once

#include "saccade/library/add.h"
#include "saccade/library/locations.h"

namespace saccade::library {

/// A file that has to be read.
struct IngestJob {
  Location location;  ///< Without an id or a resource.
  Path twin;          ///< A finished file, or an earlier job's, that may have the same bytes.
  bool skimmed = false;
};

struct ScanResult {
  std::vector<IngestJob> jobs;
  std::vector<Path> with_faces, with_subjects;  ///< The files of which those are wanted.
};

/// Compares the disk with the library. What needs no reading is settled at once, and counted in `report`.
ScanResult scan_folders(Library& library, const std::vector<Path>& paths, const AddOptions& options, AddReport& report);

/// Counts what is missing at or below the paths, and marks the vanished as dead.
void note_missing(Library& library, const std::vector<Path>& paths, AddReport& report);

}  // namespace saccade::library
