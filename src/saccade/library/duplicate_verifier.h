#pragma once

#include "saccade/library/match/detail_image.h"
#include "saccade/library/retrieval.h"

namespace saccade::library {

/// Thumbnails cannot tell two pages of text apart. So pictures, and videos that mostly stand still, as slides and
/// screen recordings do, count as duplicates only after both files have been read again and compared closely.
class DuplicateVerifier {
 public:
  /// `extracted` is of the whole picture of the file `query`.
  DuplicateVerifier(store::Database& database, std::string query, const match::ExtractedView& extracted);

  /// Nothing if the files cannot be read. `turns` are the query's, clockwise.
  std::optional<bool> agrees(int64_t resource, const match::Segment& segment, int turns = 0);
  /// Clears `duplicate` in the hits whose files differ in detail, and in those that cannot be read unless
  /// `keep_unreadable`.
  void verify(std::span<Hit> hits, bool keep_unreadable);

 private:
  struct Still {
    Seconds time{};
    match::DetailImage detail;
  };
  const std::vector<Still>& stills();

  store::Database& database_;
  std::string query_;
  const match::ExtractedView& extracted_;
  std::optional<std::vector<Still>> stills_;
};

}  // namespace saccade::library
