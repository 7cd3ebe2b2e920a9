#pragma once

#include "saccade/cli/cluster_arguments.h"
#include "saccade/cli/library_commands.h"

// The arguments of `saccade pipeline`, as typed, and the functions that carry it out.
namespace saccade::cli {

struct PipelineArguments : LibraryArguments {
  std::vector<std::string> pipelines, settings;
  std::string name;
  bool dot = false, yaml = false;

  std::string share;
  bool arriving = false, report = false, stop = false;

  std::string examples;
  std::vector<std::string> vary;
  double tolerance = 0.01;
  int rounds = 3;

  bool trial = false, no_run = false, retry = false;
  std::optional<int> version;
  std::string allocation = "shared";

  ClusterArguments cluster;
  int replicas = 0;
  std::string address, step;
};

void list_pipelines(const PipelineArguments& arguments, bool json);
void describe_pipeline(const PipelineArguments& arguments, bool json);
void list_operators(const PipelineArguments& arguments, bool json);
void show_pipelines(const PipelineArguments& arguments, bool json);
void try_pipeline(const PipelineArguments& arguments, bool json);
void tune_pipeline(const PipelineArguments& arguments, bool json);
void publish_pipelines(const PipelineArguments& arguments, bool json);
void roll_back_pipeline(const PipelineArguments& arguments, bool json);
void remove_pipeline(const PipelineArguments& arguments, bool json);
void work_for_pipeline(const PipelineArguments& arguments, bool json);
void run_pipelines(const PipelineArguments& arguments, bool json);

}  // namespace saccade::cli
