#pragma once

#include "saccade/base/file_kind.h"
#include "saccade/cli/commands.h"
#include "saccade/cli/console.h"
#include "saccade/watch/watcher.h"

namespace saccade::cli {

void add_watch_inputs(const WatchArguments& arguments, adapt::Task task);
/// Gives `claim` each output's name, which it may fill in.
void claim_watch_outputs(WatchArguments& arguments, const std::function<void(std::string&, FileKind)>& claim);

/// What `count` and `pose` share, from opening the video to printing. The outputs must have been claimed.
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
