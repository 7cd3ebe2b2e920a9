#include "saccade/library/add.h"

#include "saccade/base/clock.h"
#include "saccade/base/error.h"
#include "saccade/library/intake.h"
#include "saccade/library/merger.h"
#include "saccade/library/people.h"
#include "saccade/media/endings.h"
#include "saccade/media/video_reader.h"

namespace saccade::library {
namespace {

bool is_video(const Job& job) { return !media::looks_like_picture(job.location.path); }

/// Below a minute or so of work, skimming first would only delay the end.
bool is_large(std::span<const Job> jobs, int threads) {
  constexpr int64_t kBytesForEachThread = 500'000'000;
  int64_t bytes = 0;
  for (const Job& job : jobs) bytes += is_video(job) && job.twin.empty() ? job.location.facts.bytes : 0;
  return jobs.size() > 1 && bytes > kBytesForEachThread * threads;
}

/// The time for each pixel of each second of video, from a moment's reading of a few of them.
Seconds reading_pace(std::span<const Job> jobs) {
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

Seconds time_to_read(Library& library, std::span<const Job> videos) {
  constexpr double kOverDecoding = 1.3;
  double pixel_seconds = 0;
  for (const Job& job : videos) {
    const std::optional<Location> location =
        job.twin.empty() ? location_at(library.database(), job.location.path) : std::nullopt;
    if (!location) continue;
    const Entry entry = Entry::of(library.database(), *location);
    pixel_seconds += location->duration.count() * entry.number("width") * entry.number("height");
  }
  return kOverDecoding * pixel_seconds * reading_pace(videos) / library.means().threads;
}

void add_faces(Library& library, std::span<const Path> files, const AddOptions& options, AddReport& report,
               Merger& merger) {
  People people(library, options.face_model);
  for (size_t done = 0; done < files.size() && !library.means().stopped(); ++done) {
    if (options.progress)
      options.progress("Finding faces", 1.0 * done / files.size(), std::format("{} of {}", done, files.size()));
    const std::optional<Location> location = location_at(library.database(), files[done]);
    if (!location || !location->finished || location->presence() != Presence::kPresent ||
        people.has_stored(location->resource))
      continue;
    std::optional<Sightings> sightings;
    try {
      sightings = people.watch(location->path);
    } catch (const Error& error) {
      if (!library.means().stopped()) report.warnings.emplace_back(error.what());
    }
    if (sightings) people.store(location->resource, *sightings);
    merger.attend();
  }
}

}  // namespace

AddReport add(Library& library, const std::vector<Path>& paths, const AddOptions& options) {
  using enum AddOptions::QuickPass;
  std::vector<Path> named;
  std::ranges::transform(paths, std::back_inserter(named), resolved);
  AddReport report;
  Survey found = survey(library, named, options, report);
  Merger merger(library);
  const auto attend = [&] { merger.attend(); };

  const bool only_quick = options.quick_pass == kOnly;
  if (options.quick_pass != kIfLarge || is_large(found.jobs, library.means().threads)) {
    std::vector<Job> videos, unskimmed;
    std::ranges::copy_if(found.jobs, std::back_inserter(videos), is_video);
    std::ranges::copy_if(videos, std::back_inserter(unskimmed),
                         [&](const Job& job) { return !job.skimmed && (only_quick || job.twin.empty()); });
    AddReport told_by_full_pass;
    take_in(library, unskimmed, true, options, only_quick ? report : told_by_full_pass, attend);
    if (!library.means().stopped() && !videos.empty()) report.estimate = time_to_read(library, videos);
    if (report.estimate && options.skimmed) options.skimmed(*report.estimate);
    if (only_quick) std::erase_if(found.jobs, is_video);
  }
  take_in(library, found.jobs, false, options, report, attend);
  if (only_quick) report.pending = std::max<int>(report.pending, count_unfinished(library.database()));
  if (report.pending == 0) report.estimate.reset();
  if (!found.with_faces.empty() && !only_quick && !library.means().stopped())
    add_faces(library, found.with_faces, options, report, merger);

  note_missing(library, named, report);
  report.failed += report.unknown.size();
  std::ranges::move(merger.finish(), std::back_inserter(report.warnings));
  library.database().flush();
  return report;
}

}  // namespace saccade::library
