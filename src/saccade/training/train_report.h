#pragma once

#include "saccade/output/json.h"
#include "saccade/training/train.h"

namespace saccade::training {

/// docs/training.md lists the keys.
output::Json train_json(const TrainResult& result);
std::string train_summary(const TrainResult& result);

}  // namespace saccade::training
