#include "saccade/library/pipeline/parameters.h"

#include <set>

#include "saccade/base/config/yaml_field.h"
#include "saccade/base/text.h"
#include "saccade/media/endings.h"

namespace saccade::pipeline {
namespace {

using Form = operators::Parameter::Form;

std::string checked_number(const operators::Parameter& parameter, const std::string& written) {
  const std::optional<double> value =
      parameter.form == Form::kDuration ? parse_duration(written).count() : to_number(written);
  const bool whole = parameter.form == Form::kWhole;
  if (!value || *value < parameter.least || *value > parameter.most || (whole && *value != std::floor(*value)))
    throw Error("{} is not a {}number from {} to {}", quote(written), whole ? "whole " : "", parameter.least,
                parameter.most);
  return std::format("{}", *value + 0.0);
}

std::string checked_choice(const operators::Parameter& parameter, std::string_view written) {
  if (parameter.choices.empty()) return std::string(written);
  std::string choice = lower(written);
  const std::vector<std::string_view> known(parameter.choices.begin(), parameter.choices.end());
  if (std::ranges::count(known, choice) == 0)
    throw Error("cannot be {}; {}", quote(written), config::suggestion(choice, known));
  return choice;
}

}  // namespace

ParameterReader::Reading ParameterReader::read(const operators::Parameter& parameter, const Override& written) {
  const auto& [values, place, listed] = written;
  Reading reading;
  if (parameter.form == Form::kPictures) {
    for (const std::string& value : values) add_pictures(place.original(value), place, reading);
    if (reading.values.empty()) throw Error("no pictures were found");
    return reading;
  }
  if (parameter.form == Form::kWords) {
    std::set<std::string> words;
    for (const std::string& value : values) {
      for (const std::string_view word : split(value, listed ? "\n" : ",\n")) {
        if (!word.empty()) words.insert(checked_choice(parameter, word));
      }
    }
    reading.values.assign(words.begin(), words.end());
  } else if (values.size() != 1) {
    throw Error("expected one value, not {}", values.size());
  } else if (const std::string& value = values.front(); parameter.form == Form::kModel) {
    return read_model(value, place);
  } else if (parameter.form == Form::kFile && !value.empty() &&
             std::ranges::count(parameter.choices, lower(value)) == 0) {
    add_file(place.original(value), place, reading);
    return reading;
  } else if (parameter.form == Form::kNumber || parameter.form == Form::kWhole || parameter.form == Form::kDuration) {
    reading.values = {checked_number(parameter, value)};
  } else {
    reading.values = {value.empty() && parameter.form == Form::kFile ? "" : checked_choice(parameter, value)};
  }
  reading.identity = join(reading.values, "\n");
  return reading;
}

ParameterReader::Reading ParameterReader::read_model(const std::string& written, const Place& place) {
  const Path original = place.original(written), actual = place.actual(original);
  const std::string ending = lower(original.extension().native());
  std::error_code missing;
  const bool is_path = written.find('/') != std::string::npos || ending == ".onnx" || ending == ".yaml" ||
                       ending == ".yml" || (!place.folder.empty() && exists(actual / "model.yaml", missing));
  const std::string value = is_path ? actual.native() : written;
  const inference::Model model = inference::find_model(value);
  if (!checksums_.contains(value)) checksums_[value] = identity_of(model);
  Reading reading{{value}, checksums_[value]};
  if (!is_path) return reading;

  std::vector<Path> files{model.file, model.manifest_file};
  if (!vocabulary_name(model.manifest.head).empty()) {
    for (const auto& beside : std::filesystem::directory_iterator(model.file.parent_path())) {
      if (beside.path().extension() == ".onnx" || beside == model.vocabulary_file()) files.push_back(beside);
    }
  }
  for (const Path& file : files)
    reading.files[file == actual ? original : (original / file.lexically_relative(actual)).lexically_normal()] = file;
  return reading;
}

void ParameterReader::add_file(const Path& original, const Place& place, Reading& reading) {
  constexpr size_t kLargestFile = 64U << 20U;
  const Path actual = place.actual(original);
  if (!checksums_.contains(actual)) checksums_[actual] = sha256(read_file(actual, kLargestFile));
  reading.values.push_back(actual);
  reading.identity += std::format("{} {}\n", checksums_[actual], original.stem().native());
  reading.files[original] = actual;
}

void ParameterReader::add_pictures(const Path& original, const Place& place, Reading& reading) {
  constexpr size_t kMostPictures = 256;
  std::set<Path> files{original};
  if (is_directory(place.actual(original))) {
    files.clear();
    for (const Path& file : std::filesystem::directory_iterator(place.actual(original))) {
      if (media::looks_like_picture(file) && !file.filename().native().starts_with('.'))
        files.insert(original / file.filename());
    }
  }
  if (reading.values.size() + files.size() > kMostPictures)
    throw Error("is over the limit of {} pictures", kMostPictures);
  for (const Path& file : files) add_file(file, place, reading);
}

}  // namespace saccade::pipeline
