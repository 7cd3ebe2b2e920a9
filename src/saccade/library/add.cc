#include "saccade/library/add.h"

#include "saccade/base/clock.h"
#include "saccade/base/error.h"
#include "saccade/library/face_index.h"
#include "saccade/library/index_merger.h"
#include "saccade/library/ingest.h"
#include "saccade/library/subject_index.h"
#include "saccade/library/traits.h"
#include "saccade/media/endings.h"
#include "saccade/media/video_reader.h"

namespace saccade::library {
namespace {

bool is_video(const IngestJob& job) { return !media::looks_like_picture(job.location.path); }

/// Below a minute or so of work, skimming first would only delay the end.
bool is_large(std::span<const IngestJob> jobs, int threads) {
  constexpr int64_t kBytesForEachThread = 500'000'000;
  int64_t bytes = 0;
  for (const IngestJob& job : jobs) bytes += is_video(job) && job.twin.empty() ? job.location.facts.bytes : 0;
  return jobs.size() > 1 && bytes > kBytesForEachThread * threads;
}

/// The time for each pixel of each second of video, from a moment's reading of a few of them.
Seconds reading_pace(std::span<const IngestJob> jobs) {
  constexpr size_t kTrials = 6;
  constexpr Seconds kTrial = 0.15s;
  Seconds spent{};
  double pixel_seconds = 1;
  for (size_t index = 0; index < jobs.size(); index += 1 + jobs.size() / kTrials) try {
      media::VideoReader reader(jobs[index].location.path);
      reader.set_demand({match::ViewExtractor::kRate, 1});
      const Seconds start = real_clock().now();
      while (reader.next() && real_clock().now() - start < kTrial) {
      }
      spent += real_clock().now() - start;
      pixel_seconds += reader.tally().duration.count() * reader.info().size.area();
    } catch (const Error&) {
      continue;  // the full pass will tell of it
    }
  return spent / pixel_seconds;
}

Seconds time_to_read(Library& library, std::span<const IngestJob> videos) {
  constexpr double kOverDecoding = 1.3;
  double pixel_seconds = 0;
  for (const IngestJob& job : videos) {
    const std::optional<Location> location =
        job.twin.empty() ? location_at(library.database(), job.location.path) : std::nullopt;
    if (!location) continue;
    const Entry entry = Entry::of(library.database(), *location);
    pixel_seconds += location->duration.count() * entry.number("width") * entry.number("height");
  }
  return kOverDecoding * pixel_seconds * reading_pace(videos) / library.context().threads;
}

/// Has `index` describe and store each of the files that it lacks.
template <class Index, class Describe>
void extend_index(Library& library, Index& index, const char* stage, std::span<const Path> files, Describe describe,
                  AddReport& report, IndexMerger& merger) {
  for (size_t done = 0; done < files.size() && !library.context().stopped(); ++done) {
    library.context().report({stage, 1.0 * done / files.size(), std::format("{} of {}", done, files.size())});
    const std::optional<Location> location = location_at(library.database(), files[done]);
    if (!location || !location->finished || location->presence() != Presence::kPresent ||
        index.has_stored(location->resource))
      continue;
    std::optional<decltype(describe(*location))> found;
    try {
      found = describe(*location);
    } catch (const Error& error) {
      if (!library.context().stopped()) report.warnings.emplace_back(error.what());
    }
    if (found) index.store(location->resource, *found);
    merger.poll();
  }
}

void add_contents(Library& library, const ScanResult& found, const AddOptions& options, AddReport& report,
                  IndexMerger& merger) {
  complete_traits(library.database(), library.context());
  if (!found.with_faces.empty() && !library.context().stopped()) {
    FaceIndex faces(library, options.face_model);
    const auto detect = [&](const Location& location) { return faces.detect(location.path); };
    extend_index(library, faces, "Finding faces", found.with_faces, detect, report, merger);
  }
  if (!found.with_subjects.empty() && !library.context().stopped()) {
    SubjectIndexer subjects(library);
    const auto describe = [&](const Location& location) { return subjects.describe(location); };
    extend_index(library, subjects, "Describing", found.with_subjects, describe, report, merger);
  }
}

}  // namespace

AddReport add(Library& library, const std::vector<Path>& paths, const AddOptions& options) {
  using enum AddOptions::QuickPass;
  std::vector<Path> named;
  std::ranges::transform(paths, std::back_inserter(named), resolved);
  AddReport report;
  ScanResult found = scan_folders(library, named, options, report);
  IndexMerger merger(library);
  const auto poll = [&] { merger.poll(); };

  const bool only_quick = options.quick_pass == kOnly;
  if (options.quick_pass != kIfLarge || is_large(found.jobs, library.context().threads)) {
    std::vector<IngestJob> videos, unskimmed;
    std::ranges::copy_if(found.jobs, std::back_inserter(videos), is_video);
    std::ranges::copy_if(videos, std::back_inserter(unskimmed),
                         [&](const IngestJob& job) { return !job.skimmed && (only_quick || job.twin.empty()); });
    AddReport told_by_full_pass;
    ingest(library, unskimmed, true, options, only_quick ? report : told_by_full_pass, poll);
    if (!library.context().stopped() && !videos.empty()) report.estimate = time_to_read(library, videos);
    if (report.estimate && options.skimmed) options.skimmed(*report.estimate);
    if (only_quick) std::erase_if(found.jobs, is_video);
  }
  ingest(library, found.jobs, false, options, report, poll);
  if (only_quick) report.pending = std::max<int>(report.pending, count_unfinished(library.database()));
  if (report.pending == 0) report.estimate.reset();
  if (!only_quick) add_contents(library, found, options, report, merger);
  note_missing(library, named, report);
  report.failed += report.unknown.size();
  std::ranges::move(merger.finish(), std::back_inserter(report.warnings));
  library.database().flush();
  return report;
}

}  // namespace saccade::library
