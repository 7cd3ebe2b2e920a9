#pragma once

#include "saccade/count.h"

// Traffic studies: a recording is tracked once, and then counted at any lines without decoding it again.
namespace saccade {

struct StudySource {
  /// Videos, or folders of them, which make one recording. Empty: those of last time, which need not be there.
  std::vector<std::filesystem::path> paths;
  std::string start_time;       ///< Of the first, such as "2026-05-12 07:00". Empty: the files tell.
  bool in_order = false;        ///< Lay them end to end, whatever their dates.
  DetectionSettings detection;  ///< One file of tracks has one. If all are unset, it is the file's.
};

/// What is left empty is as the review page last saved it, or else the default. Nothing here is saved.
struct StudySettings {
  CountingSite site;
  std::vector<std::string> classes;
  std::optional<std::chrono::duration<double>> interval;
  std::string grouping;                 ///< "own", "fhwa" or "uk".
  std::string drive;                    ///< "right" or "left".
  std::optional<double> north_degrees;  ///< In the picture, clockwise from up.
  std::string title;
};

class StudyReport : public CountReport {
 public:
  /// As its name ends: a workbook (.xlsx), a report (.pdf), or UTDF volumes (.csv).
  void write(const std::filesystem::path& file) const;

 private:
  friend class Study;
  struct State;
  std::shared_ptr<const State> state_;
};

/// For any threads.
class Study {
 public:
  /// Analyses what the file of tracks lacks, and makes that if need be. Each part is stored as it is done, so what is
  /// cancelled throws Cancelled and goes on from there next time.
  explicit Study(const std::filesystem::path& tracks, const StudySource& source = {}, const Control& control = {});

  /// With the corrections of the review page. The summary and JSON are those of `saccade study`.
  [[nodiscard]] StudyReport count(const StudySettings& settings) const;
  /// One across each road by which the traffic comes and goes. None if there are too few paths.
  [[nodiscard]] std::vector<CountingSite::Line> propose_lines() const;
  /// A JPEG of the scene, or nothing.
  [[nodiscard]] std::string still() const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

}  // namespace saccade
