#include "saccade/library/index_merger.h"

#include <malloc.h>

#include <format>

namespace saccade::library {
namespace {

constexpr std::array kKinds{Library::kKeyframes, Library::kFaces};

std::string merge_apart(const Path& folder, const Context& context) try {
  malloc_trim(0);  // what other threads have freed is of no use to this one until then
  Library library(folder, context);
  merge_indexes(library);
  return "";
} catch (const std::exception& error) {
  return std::format("{}; searches are complete, but slower", error.what());
}

}  // namespace

std::vector<std::string> merge_indexes(Library& library, bool thorough) {
  std::vector<std::string> mended;
  for (const char* kind : kKinds) {
    index::VectorIndex* const index = library.index_of(kind);
    const index::VectorIndex::Status status = index != nullptr ? index->status(thorough) : index::VectorIndex::Status();
    if (status.merge_due && index->merge(library.context().stop) && !status.problem.empty())
      mended.push_back(status.problem);
  }
  return mended;
}

bool IndexMerger::is_due() {
  return std::ranges::any_of(kKinds, [&](const char* kind) {
    index::VectorIndex* const index = library_.index_of(kind);
    return index != nullptr && index->status().merge_due;
  });
}

void IndexMerger::poll() {
  constexpr int kCallsForEachLook = 16;
  if (calls_++ % kCallsForEachLook != 0 || (merging_.valid() && merging_.wait_for(0s) != std::future_status::ready))
    return;
  if (merging_.valid()) failure_ = merging_.get();
  if (failure_.empty() && is_due())
    merging_ = std::async(std::launch::async, merge_apart, library_.folder(), library_.context());
}

std::vector<std::string> IndexMerger::finish() {
  if (merging_.valid()) failure_ = merging_.get();
  if (!library_.context().stopped() && is_due()) failure_ = merge_apart(library_.folder(), library_.context());
  return failure_.empty() ? std::vector<std::string>() : std::vector{failure_};
}

}  // namespace saccade::library
