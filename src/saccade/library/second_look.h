#pragma once

#include "saccade/library/retrieval.h"
#include "saccade/match/close_up.h"

namespace saccade::library {

/// Thumbnails cannot tell two pages of text apart, so pictures count as duplicates only after both files have been
/// read again and compared closely.
class SecondLook {
 public:
  SecondLook(store::Database& database, std::string query) : database_(database), query_(std::move(query)) {}

  /// Nothing if none of the resource's files can be read. `turns` are the query's, clockwise.
  std::optional<bool> agrees(int64_t resource, const match::Warp& warp = {}, int turns = 0);
  /// Takes the title of duplicate from the pictures that do not earn it. Those that cannot be read keep it if
  /// `trusting`.
  void review(std::span<Hit> hits, bool trusting);

 private:
  store::Database& database_;
  std::string query_;
  std::optional<match::CloseUp> close_up_;
};

}  // namespace saccade::library
