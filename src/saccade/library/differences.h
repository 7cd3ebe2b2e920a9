#pragma once

#include "saccade/library/dupes.h"
#include "saccade/library/library.h"
#include "saccade/library/proof.h"

// What a person should know before giving up a file whose content is not exactly that of the one kept.
namespace saccade::library {

struct Differences {
  std::vector<std::string>
      phrases;  ///< Short ones about the other file, such as "is 12 s longer". There is at least one.
  Relation relation;
  bool kept_is_derived = false;  ///< It is the kept file that has the watermark, or was coded from the other.
  bool kept_is_enlarged = false;
  bool kept_is_sharpened = false;  ///< It is a smaller copy, beside which the other only seemed to be an enlargement.
};

/// Throws if a file cannot be read.
Differences content_differences(Library& library, ComparedFile& kept, ComparedFile& other, bool enlarged);

/// Whether `larger` has more pixels than `smaller`, but less detail. False if that cannot be told.
bool is_enlargement(const Entry& larger, const Entry& smaller, const StopFlag* stop);

}  // namespace saccade::library
