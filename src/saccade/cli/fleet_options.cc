#include "saccade/cli/options.h"
#include "saccade/fleet/request.h"

namespace saccade::cli {
namespace {

/// Adds the subcommands of `saccade fleet`.
struct FleetGrammar {
  CLI::App& parent;
  FleetArguments& arguments;
  bool& json;
  using Action = void (*)(const FleetArguments&, bool);

  CLI::App& command(const char* name, const char* purpose, const char* examples, Action action) const {
    return *add_command(parent, name, purpose, examples, json).callback([*this, action] { action(arguments, json); });
  }

  /// One that talks to a controller.
  CLI::App& client(const char* name, const char* purpose, const char* examples, Action action) const {
    CLI::App& added = command(name, purpose, examples, action);
    adder(added)(kGeneral, "--server", arguments.server, "URL",
                 "The controller; your token is in SACCADE_TOKEN [$SACCADE_SERVER, or http://127.0.0.1:8750]")
        ->envname("SACCADE_SERVER");
    return added;
  }

  void settings(CLI::App& to) const {
    to.add_option("SETTINGS", arguments.serve.settings, "A YAML file with a 'fleet' [saccade.yaml]")->type_name("");
  }

  void add_running() const {
    CLI::App& controller = command("controller", "Serve a fleet: take requests, place models and start agents",
                                   "  saccade fleet controller fleet.yaml",
                                   [](const FleetArguments& given, bool as_json) { serve(given.serve, as_json); });
    settings(controller);
    controller.add_flag("--check", arguments.serve.check, "Only check the settings");
    adder(controller)(kGeneral, "--listen", arguments.serve.listen, "HOST:PORT",
                      "Of the API and the page [127.0.0.1:8750]");

    CLI::App& agent =
        command("agent", "Run one node's cameras and partitions",
                "  SACCADE_FLEET_KEY=... saccade fleet agent gate --controller 10.0.0.2", run_fleet_agent);
    agent.add_option("NAME", arguments.agent.name, "The node's, in the controller's settings")
        ->required()
        ->type_name("");
    const auto add = adder(agent);
    add(kGeneral, "--controller", arguments.agent.controller, "HOST:PORT", "Its fleet's 'listen' [127.0.0.1:8751]");
    add(kGeneral, "--listen", arguments.agent.listen, "HOST:PORT",
        "For other agents [any port, on the way to the controller]");
    add(kGeneral, "--advertise", arguments.agent.advertise, "HOST:PORT", "Where they reach it, if that is elsewhere");
    add_runtime_options(agent, arguments.models);
  }

  void add_asking() const {
    FleetArguments::Request& asked = arguments.request;
    CLI::App& request = client("request", "Ask for a task on a camera",
                               "  saccade fleet request gate people --latency 300ms --accuracy 0.7 --follow\n"
                               "  saccade fleet request road vehicles --latency 1s --for 2h",
                               request_of_fleet);
    request.add_option("CAMERA", asked.camera, "From 'saccade fleet status'")->required()->type_name("");
    request.add_option("TASK", asked.task, "Likewise")->required()->type_name("");
    const auto add = adder(request);
    add("What", "--latency", asked.latency, "TIME", "From a frame to its result, such as 300ms")->required();
    add("What", "--accuracy", asked.accuracy, "SHARE", "The least, such as 0.8 or 80% [any]");
    add("What", "--for", asked.duration, "TIME", "From its first result [until it is cancelled]");
    add("What", "--priority", asked.priority, "N", "From 0 to 9, within your quota [0]")
        ->check(between(0, fleet::kHighestPriority));
    add("What", "--model", asked.model, "NAME", "Only this model [the fleet chooses]");
    request.add_flag("--follow", asked.follow, "Print its results, a line each; Ctrl-C cancels it");

    client("cancel", "End a request", "  saccade fleet cancel 7", cancel_on_fleet)
        .add_option("ID", arguments.id, "Its number")
        ->required()
        ->type_name("");
    client("status", "Show the nodes, placements and requests, or one request's results",
           "  saccade fleet status\n  saccade fleet status 7", show_fleet)
        .add_option("ID", arguments.id, "A request's number")
        ->type_name("");
  }

  void add_preparing() const {
    CLI::App& plan =
        command("plan", "Show where an idle fleet would put some requests, by this machine's timings",
                "  saccade fleet plan fleet.yaml -r gate,people,300ms,0.7 -r gate,vehicles,1s", plan_fleet);
    settings(plan);
    adder(plan)("What", "-r,--request", arguments.requests, "CAMERA,TASK,LATENCY[,ACCURACY]", "May be repeated")
        ->required();

    CLI::App& profile = command(
        "profile", "Cut a model into units, time them, and check that the split gives the same outputs",
        "  saccade fleet profile scene-18\n  saccade fleet profile yolox-nano --size 416x256", profile_for_fleet);
    profile.add_option("MODEL", arguments.model, "A name, a manifest or an ONNX file that takes a picture")
        ->required()
        ->type_name("");
    adder(profile)("What", "--size", arguments.size, "WxH", "Of its input [the model's own]");
    add_runtime_options(profile, arguments.models);

    CLI::App& train =
        command("train", "Train the five scene networks' heads on what a detector sees in your files",
                "  saccade fleet train monday.mp4 tuesday.mp4 photos/*.jpg --hold-out friday.mp4", train_for_fleet);
    train.add_option("FILE", arguments.files, "Videos and pictures to learn from")->required()->type_name("");
    const auto add = adder(train);
    add("What", "--hold-out", arguments.held_out, "FILE", "To measure accuracy on; may be repeated")->required();
    add("What", "--model", arguments.models.detector, "NAME", "The detector that labels them [yolox-nano]");
    add(kFiles, "-o,--output", arguments.output, "FOLDER", "Gets a folder for each network [scene-networks]");
    add_all_threads(train, arguments.input);
  }

  /// One that starts a library's pods.
  CLI::App& on_shards(const char* name, const char* purpose, const char* examples, Action action) const {
    CLI::App& added = command(name, purpose, examples, action);
    adder(added)("What", "--shards", arguments.library.shards, "N", "The same for every command")
        ->required()
        ->check(between(1, 256));
    adder(added)("What", "--library", arguments.library.folder, "FOLDER", "On the volume [library]");
    add_cluster_options(added, arguments.library.cluster);
    for (const char* needed : {"--image", "--claim"}) added.get_option(needed)->required();
    return added;
  }

  void add_shards() const {
    FleetArguments::Library& library = arguments.library;
    on_shards("add", "Add files, with a pod for each shard",
              "  saccade fleet library add videos --shards 4 --image saccade --claim media", add_on_cluster)
        .add_option("PATH", library.paths, "Files and folders on the volume")
        ->required()
        ->type_name("");
    on_shards("serve", "Put the shards behind one search",
              "  saccade fleet library serve --shards 4 --image saccade --claim media", serve_on_cluster);
    CLI::App& publish = on_shards("publish", "Publish pipelines, with workers that follow the allocator",
                                  "  saccade fleet library publish objects --shards 4 --image saccade --claim media",
                                  publish_on_cluster);
    publish.add_option("PIPELINE", library.pipelines, "Names, or files on the volume")->required()->type_name("");
    adder(publish)("What", "--replicas", library.replicas, "N", "About how many workers each shard may have [4]")
        ->check(between(1, 256));
    add_cluster_options(
        command("stop", "Remove its pods, and leave its files", "  saccade fleet library stop", stop_on_cluster),
        library.cluster, false);
  }
};

}  // namespace

void add_fleet(CLI::App& app, FleetArguments& arguments, bool& json) {
  arguments.serve.needs_fleet = true;
  CLI::App& parent =
      *app.add_subcommand("fleet", "Share models among tenants, across device, edge and cloud")->require_subcommand(1);
  parent.footer(
      "Examples:\n  saccade fleet controller fleet.yaml\n  saccade fleet request gate people --latency 300ms --follow\n"
      "  saccade fleet status");
  const FleetGrammar grammar{parent, arguments, json};
  grammar.add_running();
  grammar.add_asking();
  grammar.add_preparing();
  CLI::App& library =
      *parent.add_subcommand("library", "Keep a library in shards on Kubernetes")->require_subcommand(1);
  library.footer("Examples:\n  saccade fleet library add videos --shards 4 --image saccade --claim media");
  FleetGrammar{library, arguments, json}.add_shards();
}

}  // namespace saccade::cli
