// saccade._native: the public C++ API in plain Python values. The package checks the arguments' types first, and keeps
// threads apart. Nothing here calls Python while the GIL is released.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <mutex>
#include <set>

#include "saccade/library.h"
#include "saccade/preview.h"
#include "saccade/shots.h"
#include "saccade/study.h"
#include "saccade/version.h"

namespace saccade {
namespace {

namespace nb = nanobind;
using Duration = std::chrono::duration<double>;
using Number = std::optional<double>;
using Texts = std::vector<std::string>;
using Pixels = nb::ndarray<const uint8_t, nb::ndim<3>, nb::device::cpu>;
using Gates = std::vector<std::pair<std::string, std::vector<double>>>;

// From Python. Paths come as bytes, since they need not be UTF-8.

std::string name_of(const nb::bytes& path) { return {path.c_str(), path.size()}; }

std::vector<std::filesystem::path> paths_of(const nb::list& names) {
  std::vector<std::filesystem::path> paths;
  for (const nb::handle name : names) paths.emplace_back(name_of(nb::cast<nb::bytes>(name)));
  return paths;
}

std::optional<Duration> duration_of(Number seconds) {
  return seconds ? std::optional(Duration(*seconds)) : std::nullopt;
}

FrameView view_of(const Pixels& pixels, bool rgb) {
  using enum FrameView::Format;
  const auto side = [&](size_t axis) { return static_cast<int>(std::min<size_t>(pixels.shape(axis), INT32_MAX)); };
  return {pixels.data(),    side(1),          side(0),         side(2) < 3 ? kGrey : rgb ? kRgb : kBgr,
          pixels.stride(0), pixels.stride(1), pixels.stride(2)};
}

std::vector<CountingSite::Corner> corners_of(const std::vector<double>& numbers) {
  std::vector<CountingSite::Corner> corners;
  for (size_t i = 1; i < numbers.size(); i += 2) corners.push_back({numbers[i - 1], numbers[i]});
  return corners;
}

/// `ground` is empty, or the corners and then the two sides.
CountingSite site_of(const Gates& lines, const Gates& zones, const std::vector<double>& ground, Number limit) {
  CountingSite site;
  for (const auto& [name, at] : lines) site.lines.push_back({name, {at.at(0), at.at(1), at.at(2), at.at(3)}});
  for (const auto& [name, at] : zones) site.zones.push_back({name, corners_of(at)});
  if (ground.empty()) return site;
  site.ground = {{}, ground.at(8), ground.at(9), limit};
  std::copy_n(corners_of(ground).begin(), 4, site.ground->corners.begin());
  return site;
}

std::vector<DetectedObject> objects_of(const std::vector<std::array<double, 4>>& boxes,
                                       const std::vector<double>& scores, const std::vector<int>& class_ids,
                                       const Texts& names) {
  std::vector<DetectedObject> objects;
  for (size_t i = 0; const auto& [left, top, right, bottom] : boxes) {
    objects.push_back({{left, top, right, bottom}, scores.at(i), class_ids.at(i), names.at(i)});
    ++i;
  }
  return objects;
}

/// The boxes that have an id, and what `ours`, the tracker's own account of the frame, adds about those.
TrackedFrame frame_of(const std::vector<DetectedObject>& objects, const std::vector<int64_t>& ids, double time,
                      const TrackedFrame* ours) {
  TrackedFrame frame{Duration(time)};
  for (size_t i = 0; const auto& [box, score, class_id, name] : objects) {
    if (const int64_t id = ids.at(i++); id >= 0) frame.objects.push_back({id, frame.time, box, score, class_id, name});
  }
  if (ours == nullptr) return frame;
  frame.ended = ours->ended;
  const std::set<int64_t> kept(ids.begin(), ids.end());
  for (const TrackedObject& object : ours->earlier) {
    if (kept.contains(object.track)) frame.earlier.push_back(object);
  }
  return frame;
}

// To Python. A table's row is a tuple, whose columns the package names.

nb::object checked(PyObject* made) {
  if (made == nullptr) throw nb::python_error();
  return nb::steal(made);
}

nb::object value_of(const std::string& text) {
  return checked(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "backslashreplace"));
}
nb::object value_of(const std::filesystem::path& path) { return checked(PyUnicode_DecodeFSDefault(path.c_str())); }
nb::bytes bytes_of(const std::string& bytes) { return nb::bytes(bytes.data(), bytes.size()); }

nb::object if_any(const std::string& text) { return text.empty() ? nb::none() : value_of(text); }

nb::object value_of(const SiteEvent& event) {
  using enum SiteEvent::Kind;
  constexpr std::array kNames{"object", "crossing", "enter", "leave", "movement", "speed"};
  const auto only_for = [&](SiteEvent::Kind kind, double value) {
    return event.kind == kind ? Number(value) : Number();
  };
  return nb::make_tuple(event.time.count(), event.speeding ? "speeder" : kNames.at(static_cast<size_t>(event.kind)),
                        event.track, if_any(event.class_name), event.class_id, if_any(event.place),
                        if_any(event.kind != kCrossing ? ""
                               : event.forward         ? "forward"
                                                       : "backward"),
                        if_any(event.exit), only_for(kLeave, event.dwell.count()), only_for(kSpeed, event.speed_kmh),
                        only_for(kSpeed, event.speed_spread_kmh));
}

nb::object value_of(const TrackedObject& object) {
  const auto& [left, top, right, bottom] = object.box;
  return nb::make_tuple(object.time.count(), object.track, value_of(object.class_name), object.class_id, object.score,
                        left, top, right, bottom, object.estimated);
}

nb::object value_of(const LineTotal& line) {
  return nb::make_tuple(value_of(line.name), line.forward, line.backward, line.forward + line.backward);
}

nb::object value_of(const CountingSite::Line& line) {
  return nb::make_tuple(value_of(line.name), nb::make_tuple(line.ends.x1, line.ends.y1, line.ends.x2, line.ends.y2));
}

nb::object value_of(const FoundShot& shot) {
  return nb::make_tuple(shot.start.count(), shot.end.count(), shot.start_frame, shot.end_frame, shot.keyframe,
                        shot.keyframe_time.count(), if_any(shot.transition), shot.blank);
}

nb::object value_of(const Matches::Match& match) {
  return nb::make_tuple(value_of(match.path), match.score, match.start.count(), match.end.count(),
                        match.query_start.count(), match.query_end.count());
}

nb::object value_of(const Library::Duplicates::File& file) {
  return nb::make_tuple(value_of(file.path), file.action, file.bytes);
}

template <class Item>
nb::object value_of(const std::vector<Item>& items) {
  nb::list list;
  for (const Item& item : items) list.append(value_of(item));
  return list;
}

nb::object value_of(const CountReport& report) {
  return nb::make_tuple(value_of(report.summary), value_of(report.json));
}

nb::object value_of(const Counter::Update& update) {
  return nb::make_tuple(update.time.count(), update.analysed, value_of(update.objects), value_of(update.events));
}

auto without_gil(const auto& work) {
  const nb::gil_scoped_release released;
  return work();
}

/// A Control that keeps the latest progress for Python to fetch.
class Job {
 public:
  explicit Job(int threads) {
    control.threads = threads;
    control.on_progress = [this](const ProgressReport& report) {
      const std::scoped_lock lock(mutex_);
      latest_ = report;
    };
  }

  nb::object take_progress() {
    std::unique_lock lock(mutex_);
    const std::optional<ProgressReport> report = std::exchange(latest_, std::nullopt);
    lock.unlock();
    if (!report) return nb::none();
    return nb::make_tuple(value_of(report->stage), report->share, value_of(report->detail));
  }

  Control control;

 private:
  std::mutex mutex_;
  std::optional<ProgressReport> latest_;
};

void bind_errors(nb::module_& module) {
  // They last as long as the process.
  static PyObject* const failed =
      PyErr_NewExceptionWithDoc("saccade.Error", "Bad input, or a failure. The message names the file and the cause.",
                                PyExc_RuntimeError, nullptr);
  static PyObject* const cancelled = PyErr_NewExceptionWithDoc(
      "saccade.Cancelled", "The work was stopped before it had anything to give.", failed, nullptr);
  module.attr("Error") = nb::handle(failed);
  module.attr("Cancelled") = nb::handle(cancelled);
  nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (const InvalidArgument& error) {
      PyErr_SetObject(PyExc_ValueError, value_of(std::string(error.what())).ptr());
    } catch (const Cancelled& error) {
      PyErr_SetString(cancelled, error.what());
    } catch (const std::runtime_error& error) {
      PyErr_SetObject(failed, value_of(std::string(error.what())).ptr());
    }
  });
}

void bind_counting(nb::module_& module) {
  nb::class_<CountingSite>(module, "Site").def(nb::new_(&site_of));
  nb::class_<DetectionSettings>(module, "Detection")
      .def(nb::new_([](const nb::bytes& model, Number confidence, Number accuracy, const std::string& fixed) {
        return DetectionSettings{name_of(model), confidence, accuracy, fixed};
      }));
  nb::class_<CountSettings>(module, "CountSettings")
      .def(nb::new_([](const CountingSite& site, const Texts& classes, const DetectionSettings& detection,
                       bool whole_frame, double interval, const std::string& start_time) {
        return CountSettings{site, classes, detection, whole_frame, Duration(interval), start_time};
      }));

  module.def("count", [](Job& job, const nb::bytes& video, const CountSettings& settings, bool tracks,
                         const nb::bytes& annotated, const nb::bytes& mot) {
    const CountOutputs outputs{tracks, name_of(annotated), name_of(mot)};
    const VideoCount found =
        without_gil([&, name = name_of(video)] { return count_video(name, settings, job.control, outputs); });
    return nb::make_tuple(value_of(found), value_of(found.events), value_of(found.tracks), found.cancelled);
  });
  module.def("preview",
             [](Job& job, const nb::bytes& video, double time, const CountingSite& site, bool grid, int side) {
               return bytes_of(without_gil([&, name = name_of(video)] {
                 return preview_jpeg(name, {Duration(time), site, grid, side}, job.control);
               }));
             });

  nb::class_<Counter>(module, "Counter")
      .def(nb::new_([](Job& job, const CountSettings& settings, double rate) {
        return without_gil([&] { return Counter(settings, rate, job.control); });
      }))
      .def("push",
           [](Counter& counter, const Pixels& pixels, bool rgb, Number time) {
             return value_of(without_gil([&] { return counter.push(view_of(pixels, rgb), duration_of(time)); }));
           })
      .def("wants", [](const Counter& counter, Number time) { return counter.wants(duration_of(time)); })
      .def("skip", [](Counter& counter, Number time) { return value_of(counter.skip(duration_of(time))); })
      .def("finish", [](Counter& counter) { return value_of(without_gil([&] { return counter.finish(); })); })
      .def("lines", [](const Counter& counter) { return value_of(counter.lines()); })
      .def("report", [](const Counter& counter) { return value_of(without_gil([&] { return counter.report(); })); })
      .def("draw", [](const Counter& counter, const Pixels& pixels, bool rgb) {
        return bytes_of(without_gil([&] { return counter.draw(view_of(pixels, rgb)); }));
      });
}

void bind_tracking(nb::module_& module) {
  struct Boxes {
    std::vector<DetectedObject> objects;
  };
  nb::class_<Boxes>(module, "Boxes")
      .def(nb::new_([](const std::vector<std::array<double, 4>>& boxes, const std::vector<double>& scores,
                       const std::vector<int>& class_ids,
                       const Texts& names) { return Boxes{objects_of(boxes, scores, class_ids, names)}; }));
  nb::class_<TrackedFrame>(module, "TrackedFrame")
      .def("time", [](const TrackedFrame& frame) { return frame.time.count(); })
      .def("ids", [](const TrackedFrame& frame, size_t detections) {
        std::vector<int64_t> ids(detections, -1);
        for (const TrackedObject& object : frame.objects) ids.at(object.detection.value()) = object.track;
        return ids;
      });
  nb::class_<Tracker>(module, "Tracker")
      .def(nb::new_([](int width, int height, double rate, double confidence) {
        return Tracker({width, height, rate, confidence});
      }))
      .def("update", [](Tracker& tracker, const Boxes& boxes, Number time) {
        return without_gil([&] { return tracker.update(boxes.objects, duration_of(time)); });
      });
  nb::class_<TrackCounter>(module, "TrackCounter")
      .def(nb::init<const CountingSite&, int, int>())
      .def("update",
           [](TrackCounter& counter, const Boxes& boxes, const std::vector<int64_t>& ids, double time,
              std::optional<const TrackedFrame*> ours) {
             return value_of(without_gil(
                 [&] { return counter.update(frame_of(boxes.objects, ids, time, ours.value_or(nullptr))); }));
           })
      .def("finish", [](TrackCounter& counter) { return value_of(counter.finish()); });
}

void bind_shots(nb::module_& module) {
  module.def("shots", [](Job& job, const nb::bytes& video, double sensitivity, Number shortest, Number start,
                         Number end, const nb::bytes& images, const nb::bytes& clips) {
    const SplitJob part{duration_of(start), duration_of(end), name_of(images), name_of(clips)};
    const VideoShots found = without_gil([&, name = name_of(video)] {
      return split_video(name, {sensitivity, duration_of(shortest)}, job.control, part);
    });
    return nb::make_tuple(value_of(found.shots), value_of(found.json), found.cancelled);
  });
  nb::class_<ShotFinder>(module, "ShotFinder")
      .def(nb::new_([](double rate, double sensitivity, Number shortest) {
        return ShotFinder(rate, {sensitivity, duration_of(shortest)});
      }))
      .def("push",
           [](ShotFinder& finder, const Pixels& pixels, bool rgb, Number time) {
             return value_of(without_gil([&] { return finder.push(view_of(pixels, rgb), duration_of(time)); }));
           })
      .def("finish", [](ShotFinder& finder) { return value_of(without_gil([&] { return finder.finish(); })); });
}

void bind_library(nb::module_& module) {
  module.def("add", [](Job& job, const nb::bytes& folder, const nb::list& names, const Texts& tags, bool faces,
                       bool subjects) {
    const Library library(name_of(folder));
    const auto added =
        without_gil([&, paths = paths_of(names)] { return library.add(paths, {tags, faces, subjects}, job.control); });
    return nb::make_tuple(added.added, added.duplicates, added.unchanged, added.failed, added.cancelled,
                          value_of(added.warnings));
  });
  module.def("search", [](Job& job, const nb::bytes& folder, const nb::bytes& query, const std::string& mode,
                          const std::string& text, const Texts& tags, int limit) {
    const Library library(name_of(folder));
    const auto found = without_gil(
        [&, name = name_of(query)] { return library.search(name, {mode, text, tags, limit}, job.control); });
    return nb::make_tuple(value_of(found.matches), value_of(found.json));
  });
  module.def("duplicates", [](Job& job, const nb::bytes& folder) {
    const Library library(name_of(folder));
    const auto found = without_gil([&] { return library.duplicates(job.control); });
    return nb::make_tuple(value_of(found.groups), value_of(found.json));
  });
}

void bind_study(nb::module_& module) {
  nb::class_<StudyReport>(module, "StudyReport")
      .def("texts", [](const StudyReport& report) { return value_of(report); })
      .def("write", [](const StudyReport& report, const nb::bytes& file) {
        without_gil([&, name = name_of(file)] { report.write(name); });
      });
  nb::class_<Study>(module, "Study")
      .def(nb::new_([](Job& job, const nb::bytes& tracks, const nb::list& videos, const std::string& start_time,
                       bool in_order, const DetectionSettings& detection) {
        const StudySource source{paths_of(videos), start_time, in_order, detection};
        return without_gil([&, name = name_of(tracks)] { return Study(name, source, job.control); });
      }))
      .def("count",
           [](const Study& study, const CountingSite& site, const Texts& classes, Number interval,
              const std::string& grouping, const std::string& drive, Number north, const std::string& title) {
             return without_gil(
                 [&] { return study.count({site, classes, duration_of(interval), grouping, drive, north, title}); });
           })
      .def("propose_lines",
           [](const Study& study) { return value_of(without_gil([&] { return study.propose_lines(); })); })
      .def("still", [](const Study& study) { return bytes_of(without_gil([&] { return study.still(); })); });
}

}  // namespace
}  // namespace saccade

NB_MODULE(_native, module) {  // NOLINT(performance-unnecessary-value-param)
  using namespace saccade;
  nb::set_leak_warnings(false);  // a daemon thread, or a notebook, may well hold objects to the end
  module.attr("version") = std::string(version());
  bind_errors(module);
  nb::class_<Job>(module, "Job")
      .def(nb::init<int>())
      .def("cancel", [](const Job& job) { job.control.cancellation.cancel(); })
      .def("take_progress", &Job::take_progress);
  bind_counting(module);
  bind_tracking(module);
  bind_shots(module);
  bind_library(module);
  bind_study(module);
}
