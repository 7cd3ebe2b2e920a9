#pragma once

#include "saccade/cli/cluster_arguments.h"
#include "saccade/cli/commands.h"

// The arguments of `saccade fleet`, as typed, and the functions that carry it out.
namespace saccade::cli {

struct FleetArguments {
  ServeArguments serve;

  struct Agent {
    std::string name;
    std::string controller = "127.0.0.1";
    std::string listen, advertise;
  } agent;

  struct Join {
    std::string server, fingerprint, name;
  } join;

  std::string server = "http://127.0.0.1:8750";
  struct Request {
    std::string camera, task, model, latency, accuracy, duration;
    std::vector<std::string> lines, classes;
    int priority = 0;
    bool follow = false;
  } request;
  std::optional<int64_t> id;
  std::vector<std::string> requests;

  ModelArguments models;
  InputArguments input;
  std::string model, size;
  std::vector<std::string> files, held_out;
  std::string output = "scene-networks";

  struct Library {
    ClusterArguments cluster{.name = "library"};
    std::string folder = "library";
    int shards = 1, replicas = 4;
    std::vector<std::string> paths, pipelines;
  } library;
};

/// From "HOST", "HOST:PORT" or a URL, with no slash at its end.
std::string server_url(const std::string& typed);

void run_fleet_agent(const FleetArguments& arguments, bool json);
void join_server(const FleetArguments& arguments, bool json);
void request_of_fleet(const FleetArguments& arguments, bool json);
void cancel_on_fleet(const FleetArguments& arguments, bool json);
void show_fleet(const FleetArguments& arguments, bool json);
void plan_fleet(const FleetArguments& arguments, bool json);
void profile_for_fleet(const FleetArguments& arguments, bool json);
void train_for_fleet(const FleetArguments& arguments, bool json);

void add_on_cluster(const FleetArguments& arguments, bool json);
void serve_on_cluster(const FleetArguments& arguments, bool json);
void publish_on_cluster(const FleetArguments& arguments, bool json);
void stop_on_cluster(const FleetArguments& arguments, bool json);

}  // namespace saccade::cli
