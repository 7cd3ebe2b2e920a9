#pragma once

#include "saccade/cli/commands.h"

// The arguments of the library's commands, as typed, and the functions that carry them out.
namespace saccade::cli {

struct LibraryArguments {
  std::string library;
  InputArguments input;
  std::vector<std::string> paths, tags;

  std::string descriptor, face_model, shard;
  std::string passes = "auto";
  bool panorama = false, faces = false, subjects = false;

  std::string mode = "copy";
  std::string text, by;
  int limit = 20;
  bool no_aggregation = false;

  std::string csv;
  std::vector<std::string> preferred, protect, forget, chosen;
  bool move_aside = false, lesser = false, undo = false, missing = false;
};

void add_to_library(const LibraryArguments& arguments, bool json);
void search_library(const LibraryArguments& arguments, bool json);
void list_duplicates(const LibraryArguments& arguments, bool json);
void list_plagiarism(const LibraryArguments& arguments, bool json);
void describe_library(const LibraryArguments& arguments, bool json);
void check_library(const LibraryArguments& arguments, bool json);
void remove_from_library(const LibraryArguments& arguments, bool json);
void mark_in_library(const LibraryArguments& arguments, bool json);

}  // namespace saccade::cli
