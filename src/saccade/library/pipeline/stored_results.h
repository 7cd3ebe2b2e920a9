#pragma once

#include "saccade/library/pipeline/item.h"

// Each step's result is kept in the library under the step's signature, so no pipeline or version works it out again.
namespace saccade::pipeline {

std::string packed(const operators::Value& value);
/// Null for frames, and for what is damaged, which is then worked out again.
std::shared_ptr<const operators::Value> unpacked(const std::string& bytes, operators::Type type);

void recall_results(store::Database& database, const Plan& plan, Item& item);

/// Of frames, only their cost is kept. A failure is not kept.
void keep_result(store::Database& database, const Plan& plan, const Item& item, size_t step);

void forget_results_except(store::Database& database, const std::set<std::string>& signatures);

/// The library's files that are read in full and not known to have vanished, with identical copies together.
/// Their order is arbitrary, but the same each time, so the first few are a fair sample.
std::vector<std::vector<library::Location>> contents_of(store::Database& database);

/// From 0 to 1: a file's place in that order.
double sampling_rank(const library::Location& location);

}  // namespace saccade::pipeline
