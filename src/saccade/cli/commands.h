#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "saccade/counting/events/site.h"
#include "saccade/inference/pose_detector.h"

// Each command's arguments, as typed, and the function that carries it out.
namespace saccade::cli {

struct InputArguments {
  std::string video;
  std::optional<double> fps;
  std::string hwaccel;
  std::vector<std::string> fingerprints;
  std::string capture_format, capture_size;
  int threads = 0;  ///< 0: the default.
};

struct ModelArguments {
  std::string detector;  ///< Empty: chosen by the classes.
  std::string pose_model = inference::kDefaultPoseModel;
  std::vector<std::string> classes;
  std::optional<double> confidence;
  std::string runtime = "auto";
  std::string precision = "auto";
  bool early_exit = false;
};

struct VideoArguments {
  InputArguments input;
  ModelArguments models;
  std::string adapt = "predict";
  std::string fixed, grid, predictor;
  std::optional<double> accuracy;
  bool skip_unchanged = false;
  bool whole_frame = false;
  std::string annotate, mot, timeline, report;
};

struct CountArguments {
  VideoArguments watch;
  events::SiteText site;
  std::string interval = "15m";
  std::string start_time;
  std::string events, survey;
  std::vector<std::string> more_videos;
};

struct StudyArguments {
  std::vector<std::string> paths;
  std::string tracks, review;
  VideoArguments watch;
  std::string start_time;
  bool in_order = false;
  events::SiteText site;
  bool propose = false;
  std::string interval, grouping, drive, units, title;
  std::optional<double> north;
  std::optional<int> intersection;
  std::string manual, workbook, pdf, utdf;
  bool page = false;
  std::string listen;
};

struct PoseArguments {
  VideoArguments watch;
  std::string keypoints;
};

struct TrainArguments {
  std::vector<std::string> videos, held_out, lines;
  std::vector<std::array<std::string, 3>> truths;  ///< Video, line and count.
  InputArguments input;                            ///< For every video.
  ModelArguments models;
  std::string task = "count";
  std::string grid;
  std::optional<double> accuracy;
  int synthetic = 6;
  int episodes = 24;
  bool ablate = false;
  std::string output;
};

struct ServeArguments {
  std::string settings, listen, library, trace;
  std::vector<std::string> shards;
  bool check = false;
  bool needs_fleet = false;
};

struct MovingInArguments {
  std::string frigate, output;
  std::string host, user;
};

struct ShotsArguments {
  InputArguments input;
  std::vector<std::string> more_videos;
  std::string method = "auto";
  std::optional<double> sensitivity, threshold;
  int bins = 32;
  std::string shortest, start, end;
  std::string keyframe = "typical";
  bool skip_blank = false, recode = false;
  std::string device = "auto";
  struct Outputs {
    std::string csv, edl, otio, chapters, html, images, clips;
  } outputs;
};

struct EnhanceArguments {
  InputArguments input;
  std::vector<std::string> pictures;
  std::string marker_distance, marker_size, pixel_size, markers;
  std::string polarity = "auto";
  bool no_checks = false;
  std::string start, end;
  std::optional<int> size, window;
  bool live = false;
  std::string budget;
  std::string report, forecast, save_forecast;
};

struct PreviewArguments {
  InputArguments input;
  events::SiteText site;
  std::string at = "0";
  std::string output;
};

struct TrackArguments {
  std::string detections;
  double fps = 0;
  std::string size;
  std::optional<double> confidence;
  std::string mot;
};

void count(const CountArguments& arguments, bool json);
void study_traffic(const StudyArguments& arguments, bool json);
void pose(const PoseArguments& arguments, bool json);
void serve(const ServeArguments& arguments, bool json);
void import_cameras(const MovingInArguments& arguments, bool json);
void discover_cameras(const MovingInArguments& arguments, bool json);
void train(const TrainArguments& arguments, bool json);
void find_shots(const ShotsArguments& arguments, bool json);
void enhance(const EnhanceArguments& arguments, bool json);
void preview(const PreviewArguments& arguments, bool json);
void probe(const InputArguments& arguments, bool json);
void track(const TrackArguments& arguments, bool json);
void doctor(bool json);
void list_models(bool json);
void pull_models(const std::vector<std::string>& names, bool json);

}  // namespace saccade::cli
