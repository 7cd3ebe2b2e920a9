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
    adder(added)(
        kGeneral, "--server", arguments.server, "URL",
        "The controller's address; put your token in SACCADE_TOKEN [$SACCADE_SERVER, or http://127.0.0.1:8750]")
        ->envname("SACCADE_SERVER");
    return added;
  }

  void settings(CLI::App& to) const {
    to.add_option("SETTINGS", arguments.serve.settings, "A YAML file with a 'fleet' section [saccade.yaml]")
        ->type_name("");
  }

  void add_joining() const {
    CLI::App& join = command("join", "Lend this computer to a busy server, which then hands it part of the detecting",
                             "  SACCADE_TOKEN=... saccade fleet join 192.168.1.10", join_server);
    join.add_option("SERVER", arguments.join.server, "The address of its page; put its token in SACCADE_TOKEN")
        ->required()
        ->type_name("");
    const auto add = adder(join);
    add(kGeneral, "--fingerprint", arguments.join.fingerprint, "SHA256",
        "That of the certificate which the server made for itself, as it prints when it starts");
    add(kGeneral, "--name", arguments.join.name, "NAME", "How the server shows this computer [its host name]");
    add_threads(join, arguments.input);
    join.get_option("--threads")->description("How many detections to run at once [one for each CPU]");
  }

  void add_running() const {
    CLI::App& controller = command("controller", "Run the controller: take requests, place models and start agents",
                                   "  saccade fleet controller fleet.yaml",
                                   [](const FleetArguments& given, bool as_json) { serve(given.serve, as_json); });
    settings(controller);
    controller.add_flag("--check", arguments.serve.check, "Check the settings and exit");
    adder(controller)(kGeneral, "--listen", arguments.serve.listen, "HOST:PORT",
                      "The address of the page and the API [127.0.0.1:8750]");

    CLI::App& agent =
        command("agent", "Run one machine of a fleet: its cameras and its parts of the models",
                "  SACCADE_FLEET_KEY=... saccade fleet agent gate --controller 10.0.0.2", run_fleet_agent);
    agent.add_option("NAME", arguments.agent.name, "This node's name in the controller's settings")
        ->required()
        ->type_name("");
    const auto add = adder(agent);
    add(kGeneral, "--controller", arguments.agent.controller, "HOST:PORT",
        "The controller's address for agents: 'listen' under 'fleet' [127.0.0.1:8751]");
    add(kGeneral, "--listen", arguments.agent.listen, "HOST:PORT",
        "Where to accept other agents [any port, on the interface that leads to the controller]");
    add(kGeneral, "--advertise", arguments.agent.advertise, "HOST:PORT",
        "The address that other agents use, if it differs, as behind NAT");
    add_runtime_options(agent, arguments.models);
  }

  void add_asking() const {
    FleetArguments::Request& asked = arguments.request;
    CLI::App& request =
        client("request", "Ask the fleet for boxes, counts, poses or a model's task, on a camera",
               "  saccade fleet request road counts --line 0,0.75,1,0.75 --classes vehicle --latency 1s\n"
               "  saccade fleet request gate boxes --classes person --latency 300ms --follow\n"
               "  saccade fleet request gate people --latency 300ms --accuracy 0.7 --for 2h",
               request_of_fleet);
    request.add_option("CAMERA", asked.camera, "A camera that 'saccade fleet status' lists")->required()->type_name("");
    request.add_option("TASK", asked.task, "boxes, counts, poses, or another that it lists")->required()->type_name("");
    const auto add = adder(request);
    add("What", "--latency", asked.latency, "TIME", "The most time from a frame to its result, such as 300ms")
        ->required();
    add("What", "--line", asked.lines, "[NAME=]X1,Y1,X2,Y2", "For counts: a line, from 0 to 1; may be repeated")
        ->allow_extra_args(false);
    add("What", "--classes", asked.classes, "LIST", "For boxes and counts: such as vehicle,person [all road users]")
        ->delimiter(',')
        ->allow_extra_args(false);
    add("What", "--accuracy", asked.accuracy, "SHARE", "The lowest acceptable accuracy, such as 0.8 or 80% [any]");
    add("What", "--for", asked.duration, "TIME", "How long to run, from the first result [until it is cancelled]");
    add("What", "--priority", asked.priority, "N", "From 0 to 9, or to your tenant's limit; higher is served first [0]")
        ->check(between(0, fleet::kHighestPriority));
    add("What", "--model", asked.model, "NAME", "Use only this model [the fleet chooses]");
    request.add_flag("--follow", asked.follow, "Print its results, a line each; Ctrl-C cancels it");

    client("cancel", "End a request", "  saccade fleet cancel 7", cancel_on_fleet)
        .add_option("ID", arguments.id, "The request's number")
        ->required()
        ->type_name("");
    client("status", "Show the nodes, placements and requests, or one request's results",
           "  saccade fleet status\n  saccade fleet status 7", show_fleet)
        .add_option("ID", arguments.id, "A request's number")
        ->type_name("");
  }

  void add_preparing() const {
    CLI::App& plan =
        command("plan", "Show where an idle fleet would run some requests, without starting it",
                "  saccade fleet plan fleet.yaml -r gate,people,300ms,0.7 -r gate,vehicles,1s", plan_fleet);
    settings(plan);
    adder(plan)("What", "-r,--request", arguments.requests, "CAMERA,TASK,LATENCY[,ACCURACY]",
                "A request to plan for; may be repeated")
        ->required();

    CLI::App& profile = command(
        "profile", "Split a model into groups of layers, time them, and check that its outputs stay the same",
        "  saccade fleet profile scene-18\n  saccade fleet profile yolox-nano --size 416x256", profile_for_fleet);
    profile.add_option("MODEL", arguments.model, "A name, a manifest or an ONNX file that takes a picture")
        ->required()
        ->type_name("");
    adder(profile)("What", "--size", arguments.size, "WxH", "The input size [the model's own]");
    add_runtime_options(profile, arguments.models);

    CLI::App& train =
        command("train", "Train the fleet's five scene classifiers on your files, labelled by a detector",
                "  saccade fleet train monday.mp4 tuesday.mp4 photos/*.jpg --hold-out friday.mp4", train_for_fleet);
    train.add_option("FILE", arguments.files, "Videos and pictures to learn from")->required()->type_name("");
    const auto add = adder(train);
    add("What", "--hold-out", arguments.held_out, "FILE", "A file to measure accuracy on; may be repeated")->required();
    add("What", "--model", arguments.models.detector, "NAME", "The detector that labels them [yolox-nano]");
    add(kFiles, "-o,--output", arguments.output, "FOLDER",
        "Where to write the networks, each in a folder [scene-networks]");
    add_all_threads(train, arguments.input);
  }

  /// One that starts a library's pods.
  CLI::App& on_shards(const char* name, const char* purpose, const char* examples, Action action) const {
    CLI::App& added = command(name, purpose, examples, action);
    adder(added)("What", "--shards", arguments.library.shards, "N",
                 "How many shards the library has; give the same to every command")
        ->required()
        ->check(between(1, 256));
    adder(added)("What", "--library", arguments.library.folder, "FOLDER",
                 "The library's folder on the volume [library]");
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
    on_shards("serve", "Start a server for each shard, and one that searches them all",
              "  saccade fleet library serve --shards 4 --image saccade --claim media", serve_on_cluster);
    CLI::App& publish = on_shards("publish", "Publish pipelines, and run them on worker pods that scale with the work",
                                  "  saccade fleet library publish objects --shards 4 --image saccade --claim media",
                                  publish_on_cluster);
    publish.add_option("PIPELINE", library.pipelines, "Names, or files on the volume")->required()->type_name("");
    adder(publish)("What", "--replicas", library.replicas, "N", "About how many workers each shard may have [4]")
        ->check(between(1, 256));
    add_cluster_options(command("stop", "Remove the library's pods, and keep its files", "  saccade fleet library stop",
                                stop_on_cluster),
                        library.cluster, false);
  }
};

}  // namespace

void add_fleet(CLI::App& app, FleetArguments& arguments, bool& json) {
  arguments.serve.needs_fleet = true;
  CLI::App& parent =
      *app.add_subcommand("fleet", "Use more computers: help a busy server, or share models among tenants")
           ->require_subcommand(1);
  parent.footer(
      "Examples:\n  saccade fleet join 192.168.1.10\n  saccade fleet controller fleet.yaml\n"
      "  saccade fleet request road counts --line 0,0.75,1,0.75 --latency 1s --follow\n"
      "  saccade fleet status");
  const FleetGrammar grammar{parent, arguments, json};
  grammar.add_joining();
  grammar.add_running();
  grammar.add_asking();
  grammar.add_preparing();
  CLI::App& library =
      *parent.add_subcommand("library", "Keep a library in shards on Kubernetes")->require_subcommand(1);
  library.footer("Examples:\n  saccade fleet library add videos --shards 4 --image saccade --claim media");
  FleetGrammar{library, arguments, json}.add_shards();
}

}  // namespace saccade::cli
