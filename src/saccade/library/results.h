#pragma once

#include "saccade/library/dupes.h"
#include "saccade/library/maintenance.h"
#include "saccade/library/search.h"

// The forms in which the command line and the server give results. Warnings are left to them.
namespace saccade::library {

/// ISO 8601, in UTC.
std::string date_text(Seconds unix_time);

output::Json json_of(const Entry& entry);
output::Json json_of(const SearchResults& results);
output::Json json_of(const DuplicateGroup& group);
output::Json json_of(const Duplicates& duplicates);
output::Json json_of(const std::vector<Plagiarism>& pairs);
output::Json json_of(const Summary& summary);

/// A row for each file of each reviewed group.
std::string csv_of(const Duplicates& duplicates);

}  // namespace saccade::library
