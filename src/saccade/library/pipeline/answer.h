#pragma once

#include "saccade/library/pipeline/item.h"
#include "saccade/output/json.h"

namespace saccade::pipeline {

/// A feature's value without its times and scores: a set of tags or of words, a number, a truth or a vector.
/// Nothing stands for a file that it was not for, or failed on.
using Answer = std::variant<std::monostate, std::set<std::string>, double, bool, std::vector<float>>;

Answer answer_of(const FeatureResult& feature_result, operators::Type type);

/// What labels, as a user writes them, stand for in a feature of that type. Throws if they are not of it.
Answer answer_from(const std::vector<std::string>& labels, operators::Type type);

/// From 0 to 1: F1 for sets, the lesser over the greater for numbers, and the cosine for vectors.
/// Nothing agrees fully with an empty set, zero and false.
double agreement(const Answer& a, const Answer& b);

/// As a user would read it: tags and lines as they are spelt.
output::Json json_of(const FeatureResult& feature_result);

}  // namespace saccade::pipeline
