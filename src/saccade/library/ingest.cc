#include "saccade/library/ingest.h"

#include <mutex>
#include <numeric>

#include "saccade/base/error.h"
#include "saccade/base/look_ahead.h"
#include "saccade/base/trace.h"
#include "saccade/library/duplicate_verifier.h"
#include "saccade/library/edges.h"
#include "saccade/library/reading.h"
#include "saccade/library/record_location.h"
#include "saccade/library/traits.h"

namespace saccade::library {
namespace {

/// One file on its way through the steps.
struct IngestItem {
  const IngestJob* job = nullptr;
  bool identical = false;  ///< To its twin, so it was not read.
  std::optional<Reading> reading;
  std::optional<Traits> traits;
  std::string failure;
  std::optional<int64_t> resource;  ///< That it is a further location of.
  Fields fields;
  bool fresh = false;  ///< It is a new resource.
  std::vector<Hit> hits;
  int64_t last_keyframe = 0;  ///< When the hits were sought.
};

class Ingester {
 public:
  Ingester(Library& library, std::span<const IngestJob> jobs, bool quick, const AddOptions& options, AddReport& report)
      : library_(library),
        database_(library.database()),
        jobs_(jobs),
        quick_(quick),
        options_(options),
        report_(report),
        colour_(library.descriptor().traits().colour),
        readers_(std::min<int>(library.context().threads, jobs.size())) {
    for (const IngestJob& job : jobs) all_work_ += work_in(job);
  }

  void run(const std::function<void()>& committed) {
    size_t next = 0;
    const auto list = [&] {
      return next < jobs_.size() && !library_.context().stopped() ? std::optional(IngestItem{&jobs_[next++]})
                                                                  : std::nullopt;
    };
    LookAhead<IngestItem> items(readers_ > 1 ? readers_ : 0, list,
                                [&](IngestItem& item) { traced("read", &Ingester::read, item); });
    while (std::optional<IngestItem> item = items.next()) {
      traced("recognise", &Ingester::recognise_copy, *item);
      if (item->fresh) traced("describe", &Ingester::describe, *item);
      if (item->fresh && !quick_) traced("link", &Ingester::link, *item);
      if (library_.context().stopped()) return;  // its links may be incomplete
      traced("commit", &Ingester::commit, *item);
      item.reset();  // before a merge of the index begins
      committed();
    }
  }

 private:
  void traced(const char* name, void (Ingester::*step)(IngestItem&), IngestItem& item) {
    const Trace::Slice slice(quick_ ? "skim" : "add", name);
    (this->*step)(item);
  }

  void describe(IngestItem& item) {
    for (match::ExtractedView& extracted : item.reading->views) match::describe(extracted, library_.descriptor());
  }

  [[nodiscard]] double work_in(const IngestJob& job) const {
    constexpr double kOpening = 1e5;
    return kOpening + (quick_ || !job.twin.empty() ? 0 : job.location.facts.bytes);
  }

  void advance(double work, size_t files) {
    const std::scoped_lock lock(progress_mutex_);
    done_work_ += work;
    done_files_ += files;
    library_.context().report(
        {quick_ ? "Skimming" : "Adding", done_work_ / all_work_, std::format("{} of {}", done_files_, jobs_.size())});
  }

  void decode(IngestItem& item, std::function<void(const Progress&)> on_progress = {}) const try {
    const Location& location = item.job->location;
    const Context context{library_.context().threads / readers_, library_.context().stop, std::move(on_progress)};
    const ReadingOptions options{.colour = colour_,
                                 .headings = location.panorama ? cube_headings() : std::vector<image::Heading>()};
    item.reading =
        quick_ ? read_skimming(location.path, options, context) : read_whole(location.path, options, context);
    if (!quick_)
      item.traits = Traits::of(location.path, item.reading->duration() == 0s,
                               item.reading->fields.get<bool>("sound") == true, context.stop);
  } catch (const Error& error) {
    item.failure = error.what();
  } catch (const std::exception& error) {
    item.failure = std::format("{}: {}", item.job->location.path.string(), error.what());
  }

  void read(IngestItem& item) {
    const IngestJob& job = *item.job;
    double done = 0;
    item.identical = !job.twin.empty() && same_bytes(job.location.path, job.twin, library_.context().stop);
    const auto on_progress = [&](const Progress& progress) {
      const double before = std::exchange(done, progress.share.value_or(done));
      advance((done - before) * work_in(job), 0);
    };
    if (!item.identical) decode(item, on_progress);
    advance((1 - done) * work_in(job), 1);
  }

  DuplicateVerifier verifier_for(const IngestItem& item) {
    return {database_, item.job->location.path, item.reading->views.front()};
  }

  void recognise_copy(IngestItem& item) {
    const IngestJob& job = *item.job;
    if (item.identical) {
      const std::optional<Location> twin = location_at(database_, job.twin);
      if (twin && twin->digest == job.location.digest && (twin->finished || quick_)) {
        item.resource = twin->resource;
        item.fields = fields_of_content(database_, twin->id);
        item.traits = read_traits(database_, twin->id);
        return;
      }
      decode(item);
    }
    if (!item.reading) return;
    item.fields = item.reading->fields;
    const match::View& view = item.reading->views.front().view;
    if (!quick_) item.resource = recognise(database_, view, job.location.panorama);
    if (item.resource && verifier_for(item).agrees(*item.resource, {.query = {0s, view.duration}}) != true)
      item.resource.reset();
    item.fresh = !item.resource;
  }

  void link(IngestItem& item) {
    const std::span<const match::ExtractedView> views = item.reading->views;
    const RetrievalOptions options{.finished_only = true, .ignored = sole_resource_of(item.job->location.path)};
    item.last_keyframe = database_.integer("SELECT max(id) FROM keyframes");
    // Turning a video over is slow, and it is seldom stored on its side.
    item.hits =
        (views.front().view.is_picture() ? retrieve_any_way_up : retrieve)(library_, views, options, report_.warnings);
    verifier_for(item).verify(item.hits, false);
  }

  /// The resource that will go when the file gets another, or 0.
  int64_t sole_resource_of(const Path& file) {
    const std::optional<Location> known = location_at(database_, file);
    return known && locations_of(database_, known->resource).size() == 1 ? known->resource : 0;
  }

  /// With what another writer has added since, which did not see this one either.
  void catch_up(IngestItem& item) {
    std::vector<int64_t> later;
    database_.run("SELECT id FROM keyframes WHERE id > ?", {item.last_keyframe},
                  [&](const store::Row& row) { later.push_back(row.integer(0)); });
    if (later.empty()) return;
    std::vector<Hit> hits =
        retrieve(library_, item.reading->views, {.among = &later, .finished_only = true}, report_.warnings);
    verifier_for(item).verify(hits, false);
    std::ranges::move(hits, std::back_inserter(item.hits));
  }

  /// Gives the report's count to which the file belongs.
  int& write(IngestItem& item) {
    Location location = item.job->location;
    const std::optional<Location> known = location_at(database_, location.path);
    const bool done_by_another = known && known->finished && known->facts.same_version(location.facts) &&
                                 (known->panorama || !location.panorama);
    if (done_by_another) {
      record_location(database_, *known, {}, options_.tags, report_.warnings);
      return report_.unchanged;
    }
    if (item.fresh) {
      if (!quick_) catch_up(item);
      item.resource = write_resource(database_, item.reading->views, !quick_);
      write_edges(database_, *item.resource, item.hits);
    } else if (database_.integer("SELECT count(*) FROM resources WHERE id = ?", {*item.resource}) == 0) {
      return report_.pending;
    }
    location.resource = *item.resource;
    const bool moved = record_location(database_, location, item.fields, options_.tags, report_.warnings);
    if (item.traits) write_traits(database_, location_at(database_, location.path).value().id, *item.traits);
    if (moved) return report_.moved;
    if (item.fresh) return report_.added;
    return known && known->finished && known->resource == location.resource && known->digest == location.digest
               ? report_.unchanged
               : report_.duplicates;
  }

  void commit(IngestItem& item) {
    --report_.pending;
    if (!item.failure.empty()) {
      ++report_.failed;
      report_.warnings.push_back(item.failure);
      return;
    }
    database_.transact([&] { ++write(item); });
    if (!item.reading) return;
    std::ranges::move(item.reading->warnings, std::back_inserter(report_.warnings));
    if (item.fresh && !quick_ && item.reading->views.front().view.keyframes.empty())
      report_.warnings.push_back(item.job->location.path.string() + ": shows too little detail to be searched for");
  }

  Library& library_;
  store::Database& database_;
  std::span<const IngestJob> jobs_;
  bool quick_;
  const AddOptions& options_;
  AddReport& report_;
  bool colour_;
  int readers_;
  std::mutex progress_mutex_;
  double all_work_ = 0, done_work_ = 0;
  size_t done_files_ = 0;
};

}  // namespace

void ingest(Library& library, std::span<const IngestJob> jobs, bool quick, const AddOptions& options, AddReport& report,
            const std::function<void()>& committed) {
  report.pending += jobs.size();
  if (!jobs.empty()) Ingester(library, jobs, quick, options, report).run(committed);
}

}  // namespace saccade::library
