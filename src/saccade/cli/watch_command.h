#pragma once

#include "saccade/cli/commands.h"
#include "saccade/cli/console.h"
#include "saccade/watch/watcher.h"

namespace saccade::cli {

/// What `count` and `pose` share, from checking their arguments to printing.
class WatchCommand {
 public:
  /// `own_outputs` are the task's own. With `shared`, it is one of many, and shows no progress.
  WatchCommand(const WatchArguments& arguments, adapt::Task task, std::vector<std::string> own_outputs,
               const std::optional<models::Workshop>& shared = {});

  [[nodiscard]] const watch::WatchOptions& options() const { return options_; }
  media::VideoReader& reader() { return *reader_; }
  models::Detector& detector() { return *detector_; }

  /// Writes the page, if one was asked for.
  Result report(const watch::Run& run, const watch::Legend& legend, output::Json result, const std::string& summary);

 private:
  watch::WatchOptions options_;
  std::vector<std::string> outputs_;
  std::optional<AtomicFile> page_;
  std::unique_ptr<media::VideoReader> reader_;
  std::unique_ptr<models::Detector> detector_;
  std::optional<ProgressBar> bar_;
};

}  // namespace saccade::cli
