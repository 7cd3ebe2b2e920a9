#pragma once

#include "saccade/counting/training/train.h"
#include "saccade/output/json.h"

namespace saccade::training {

/// docs/training.md lists the keys.
output::Json train_json(const TrainResult& result);
std::string train_summary(const TrainResult& result);

}  // namespace saccade::training
