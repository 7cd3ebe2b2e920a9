#include "saccade/cli/inputs.h"

#include <format>
#include <iostream>

#include "saccade/cli/console.h"
#include "saccade/models/pull.h"

namespace saccade::cli {

ThreadBudget budget_for(const InputArguments& input) {
  return ThreadBudget::split(input.threads > 0 ? input.threads : default_threads());
}

media::VideoReader open_video(const InputArguments& input, bool replay) {
  return media::VideoReader(input.video, {.threads = budget_for(input).decoding,
                                          .hwaccel = input.hwaccel,
                                          .rate = input.fps,
                                          .replay = replay,
                                          .stop = &interruption()});
}

void install(const models::Model& model) {
  if (model.installed()) return;
  const models::Manifest& manifest = model.manifest;
  const double size = manifest.source ? manifest.source->bytes : 0;
  if (manifest.source)
    std::cerr << std::format("Downloading {} ({:.1f} MB, {})\n", manifest.name, size / 1e6, manifest.licence);
  const bool quiet = models::hub_switch("HF_HUB_DISABLE_PROGRESS_BARS");
  ProgressBar bar(manifest.name);
  const auto progress = [&](size_t bytes) {
    if (!quiet) bar.show(bytes / size, std::format("{:.1f} MB", bytes / 1e6));
  };
  models::pull(model, progress, &interruption());
}

}  // namespace saccade::cli
