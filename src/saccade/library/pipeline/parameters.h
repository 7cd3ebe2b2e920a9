#pragma once

#include "saccade/library/operators/kind.h"
#include "saccade/library/pipeline/source.h"

namespace saccade::pipeline {

/// Checks the values that are written for parameters. It remembers the checksums of the files that they name.
class ParameterReader {
 public:
  struct Reading {
    std::vector<std::string> values;  ///< As operators::Settings holds them.
    std::string identity;             ///< The same for all ways to write it, and for copies of its files.
    std::map<Path, Path> files;       ///< As in Feature.
  };

  /// Throws Error with the cause alone.
  Reading read(const operators::Parameter& parameter, const Override& written);

 private:
  Reading read_model(const std::string& written, const Place& place);
  void add_file(const Path& original, const Place& place, Reading& reading);
  void add_pictures(const Path& original, const Place& place, Reading& reading);

  std::map<Path, std::string> checksums_;
};

}  // namespace saccade::pipeline
