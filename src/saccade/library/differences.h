#pragma once

#include "saccade/library/library.h"
#include "saccade/library/proof.h"

// What a person should know before giving up a file whose content is not exactly that of the one kept.
namespace saccade::library {

/// Short phrases about `other`, such as "is 12 s longer". There is at least one. Throws if a file cannot be read.
std::vector<std::string> content_differences(Library& library, ComparedFile& kept, ComparedFile& other, bool enlarged);

/// Whether `larger` has more pixels than `smaller`, but less detail. False if that cannot be told.
bool is_enlargement(const Entry& larger, const Entry& smaller, const StopFlag* stop);

}  // namespace saccade::library
