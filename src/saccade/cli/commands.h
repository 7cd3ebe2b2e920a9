#pragma once

#include <optional>
#include <string>
#include <vector>

#include "saccade/analytics/site.h"

// Each command's arguments, as typed, and the function that carries it out.
namespace saccade::cli {

struct InputArguments {
  std::string video;
  std::optional<double> fps;
  std::string hwaccel;
  int threads = 0;  ///< 0: the default.
};

struct CountArguments {
  InputArguments input;
  analytics::SiteText site;
  std::vector<std::string> classes;
  std::string fixed;
  std::string model;
  std::string runtime = "auto";
  std::string precision = "auto";
  std::optional<double> confidence;
  std::string interval = "15m";
  std::string start_time;
  std::string events, mot, annotate, survey;
};

struct PreviewArguments {
  InputArguments input;
  analytics::SiteText site;
  std::string at = "0";
  std::string output = "preview.png";
};

struct TrackArguments {
  std::string detections;
  double fps = 0;
  std::string size;
  std::optional<double> confidence;
  std::string mot;
};

void count(const CountArguments& arguments, bool json);
void preview(const PreviewArguments& arguments, bool json);
void probe(const InputArguments& arguments, bool json);
void track(const TrackArguments& arguments, bool json);
void list_models(bool json);
void pull_models(const std::vector<std::string>& names, bool json);

/// Parses the command line and runs its command. Gives the exit status.
int run(int argc, char** argv);

}  // namespace saccade::cli
