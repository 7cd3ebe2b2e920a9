#include "saccade/library/intake.h"

#include <mutex>
#include <numeric>

#include "saccade/base/error.h"
#include "saccade/base/look_ahead.h"
#include "saccade/base/trace.h"
#include "saccade/library/edges.h"
#include "saccade/library/placing.h"
#include "saccade/library/reading.h"
#include "saccade/library/second_look.h"

namespace saccade::library {
namespace {

struct Arrival {
  const Job* job = nullptr;
  bool identical = false;  ///< To its twin, so it was not read.
  std::optional<Reading> reading;
  std::string failure;
  std::optional<int64_t> resource;  ///< That it is a further location of.
  Fields fields;
  bool fresh = false;  ///< It is a new resource.
  std::vector<Hit> hits;
  int64_t last_keyframe = 0;  ///< When the hits were sought.
};

class Intake {
 public:
  Intake(Library& library, std::span<const Job> jobs, bool quick, const AddOptions& options, AddReport& report)
      : library_(library),
        database_(library.database()),
        jobs_(jobs),
        quick_(quick),
        options_(options),
        report_(report),
        colour_(library.descriptor().traits().colour),
        readers_(std::min<int>(library.means().threads, jobs.size())) {
    for (const Job& job : jobs) all_work_ += work_in(job);
  }

  void run(const std::function<void()>& committed) {
    size_t next = 0;
    const auto list = [&] {
      return next < jobs_.size() && !library_.means().stopped() ? std::optional(Arrival{&jobs_[next++]}) : std::nullopt;
    };
    LookAhead<Arrival> arrivals(readers_ > 1 ? readers_ : 0, list,
                                [&](Arrival& arrival) { traced("read", &Intake::read, arrival); });
    while (std::optional<Arrival> arrival = arrivals.next()) {
      traced("recognise", &Intake::recognise_copy, *arrival);
      if (arrival->fresh) traced("describe", &Intake::describe, *arrival);
      if (arrival->fresh && !quick_) traced("link", &Intake::link, *arrival);
      if (library_.means().stopped()) return;  // its links may be incomplete
      traced("commit", &Intake::commit, *arrival);
      arrival.reset();  // before a merge of the index begins
      committed();
    }
  }

 private:
  void traced(const char* name, void (Intake::*step)(Arrival&), Arrival& arrival) {
    const Trace::Slice slice(quick_ ? "skim" : "add", name);
    (this->*step)(arrival);
  }

  void describe(Arrival& arrival) {
    for (match::ExtractedView& viewing : arrival.reading->viewings) match::describe(viewing, library_.descriptor());
  }

  [[nodiscard]] double work_in(const Job& job) const {
    constexpr double kOpening = 1e5;
    return kOpening + (quick_ || !job.twin.empty() ? 0 : job.location.facts.bytes);
  }

  void advance(double work, size_t files) {
    const std::scoped_lock lock(progress_mutex_);
    done_work_ += work;
    done_files_ += files;
    if (options_.progress)
      options_.progress(quick_ ? "Skimming" : "Adding", done_work_ / all_work_,
                        std::format("{} of {}", done_files_, jobs_.size()));
  }

  void decode(Arrival& arrival, std::function<void(double)> progress = {}) const try {
    const Location& location = arrival.job->location;
    const ReadingOptions options{.threads = library_.means().threads / readers_,
                                 .stop = library_.means().stop,
                                 .colour = colour_,
                                 .headings = location.panorama ? cube_headings() : std::vector<image::Heading>(),
                                 .progress = std::move(progress)};
    arrival.reading = quick_ ? read_skimming(location.path, options) : read_whole(location.path, options);
  } catch (const Error& error) {
    arrival.failure = error.what();
  } catch (const std::exception& error) {
    arrival.failure = std::format("{}: {}", arrival.job->location.path.string(), error.what());
  }

  void read(Arrival& arrival) {
    const Job& job = *arrival.job;
    double done = 0;
    arrival.identical = !job.twin.empty() && same_bytes(job.location.path, job.twin, library_.means().stop);
    if (!arrival.identical)
      decode(arrival, [&](double share) { advance((share - std::exchange(done, share)) * work_in(job), 0); });
    advance((1 - done) * work_in(job), 1);
  }

  SecondLook second_look(const Arrival& arrival) {
    return {database_, arrival.job->location.path, arrival.reading->viewings.front()};
  }

  void recognise_copy(Arrival& arrival) {
    const Job& job = *arrival.job;
    if (arrival.identical) {
      const std::optional<Location> twin = location_at(database_, job.twin);
      if (twin && twin->digest == job.location.digest && (twin->finished || quick_)) {
        arrival.resource = twin->resource;
        arrival.fields = fields_of_content(database_, twin->id);
        return;
      }
      decode(arrival);
    }
    if (!arrival.reading) return;
    arrival.fields = arrival.reading->fields;
    const match::View& view = arrival.reading->viewings.front().view;
    if (!quick_) arrival.resource = recognise(database_, view, job.location.panorama);
    if (arrival.resource && second_look(arrival).agrees(*arrival.resource, {.query = {0s, view.duration}}) != true)
      arrival.resource.reset();
    arrival.fresh = !arrival.resource;
  }

  void link(Arrival& arrival) {
    const std::span<const match::ExtractedView> viewings = arrival.reading->viewings;
    const RetrievalOptions options{.finished_only = true, .ignored = sole_resource_of(arrival.job->location.path)};
    arrival.last_keyframe = database_.integer("SELECT max(id) FROM keyframes");
    // Turning a video over is dear, and it is seldom stored on its side.
    arrival.hits = (viewings.front().view.is_picture() ? retrieve_any_way_up : retrieve)(library_, viewings, options,
                                                                                         report_.warnings);
    second_look(arrival).review(arrival.hits, false);
  }

  /// The resource that will go when the file gets another, or 0.
  int64_t sole_resource_of(const Path& file) {
    const std::optional<Location> known = location_at(database_, file);
    return known && locations_of(database_, known->resource).size() == 1 ? known->resource : 0;
  }

  /// With what another writer has added since, which did not see this one either.
  void catch_up(Arrival& arrival) {
    std::vector<int64_t> later;
    database_.run("SELECT id FROM keyframes WHERE id > ?", {arrival.last_keyframe},
                  [&](const store::Row& row) { later.push_back(row.integer(0)); });
    if (later.empty()) return;
    std::vector<Hit> hits =
        retrieve(library_, arrival.reading->viewings, {.among = &later, .finished_only = true}, report_.warnings);
    second_look(arrival).review(hits, false);
    std::ranges::move(hits, std::back_inserter(arrival.hits));
  }

  /// Gives the report's count to which the file belongs.
  int& write(Arrival& arrival) {
    Location location = arrival.job->location;
    const std::optional<Location> known = location_at(database_, location.path);
    const bool done_by_another = known && known->finished && known->facts.same_version(location.facts) &&
                                 (known->panorama || !location.panorama);
    if (done_by_another) {
      place(database_, *known, {}, options_.tags, report_.warnings);
      return report_.unchanged;
    }
    if (arrival.fresh) {
      if (!quick_) catch_up(arrival);
      arrival.resource = write_resource(database_, arrival.reading->viewings, !quick_);
      write_edges(database_, *arrival.resource, arrival.hits);
    } else if (database_.integer("SELECT count(*) FROM resources WHERE id = ?", {*arrival.resource}) == 0) {
      return report_.pending;
    }
    location.resource = *arrival.resource;
    if (place(database_, location, arrival.fields, options_.tags, report_.warnings)) return report_.moved;
    if (arrival.fresh) return report_.added;
    return known && known->finished && known->resource == location.resource && known->digest == location.digest
               ? report_.unchanged
               : report_.duplicates;
  }

  void commit(Arrival& arrival) {
    --report_.pending;
    if (!arrival.failure.empty()) {
      ++report_.failed;
      report_.warnings.push_back(arrival.failure);
      return;
    }
    database_.transact([&] { ++write(arrival); });
    if (!arrival.reading) return;
    std::ranges::move(arrival.reading->warnings, std::back_inserter(report_.warnings));
    if (arrival.fresh && !quick_ && arrival.reading->viewings.front().view.keyframes.empty())
      report_.warnings.push_back(arrival.job->location.path.string() + ": shows too little detail to be searched for");
  }

  Library& library_;
  store::Database& database_;
  std::span<const Job> jobs_;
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

void take_in(Library& library, std::span<const Job> jobs, bool quick, const AddOptions& options, AddReport& report,
             const std::function<void()>& committed) {
  report.pending += jobs.size();
  if (!jobs.empty()) Intake(library, jobs, quick, options, report).run(committed);
}

}  // namespace saccade::library
