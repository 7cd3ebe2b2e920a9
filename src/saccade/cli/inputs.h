#pragma once

#include "saccade/base/thread_budget.h"
#include "saccade/cli/commands.h"
#include "saccade/media/video_reader.h"
#include "saccade/models/catalogue.h"

namespace saccade::cli {

ThreadBudget budget_for(const InputArguments& input);

media::VideoReader open_video(const InputArguments& input, bool replay = false);

/// Downloads the model, with progress, unless it is there already.
void install(const models::Model& model);

}  // namespace saccade::cli
