#include "saccade/cli/options.h"
#include "saccade/cli/outputs.h"
#include "saccade/library/pipeline/allocator.h"

namespace saccade::cli {
namespace {

/// Adds the subcommands of `saccade pipeline`.
struct PipelineGrammar {
  CLI::App& parent;
  PipelineArguments& arguments;
  bool& json;
  using Action = void (*)(const PipelineArguments&, bool);

  CLI::App& command(const char* name, const char* purpose, const char* examples, Action action) const {
    return *add_command(parent, name, purpose, examples, json).callback([*this, action] { action(arguments, json); });
  }

  /// One that runs operators.
  CLI::App& work(const char* name, const char* purpose, const char* examples, Action action) const {
    CLI::App& added = add_command(parent, name, purpose, examples, json);
    add_all_threads(added, arguments.input);
    run_traced(added, [*this, action] {
      add_inputs(arguments.pipelines);
      add_inputs({arguments.examples});
      action(arguments, json);
    });
    return added;
  }

  CLI::Option* library(CLI::App& to) const {
    return to.add_option("LIBRARY", arguments.library, "The library's folder")->required()->type_name("");
  }

  void published_name(CLI::App& to) const {
    library(to);
    to.add_option("NAME", arguments.name, "One of its pipelines")->required()->type_name("");
  }

  CLI::Option* pipelines(CLI::App& to, const char* help) const {
    adder(to)("What", "--set", arguments.settings, "STEP.PARAMETER=VALUE", "Change a parameter; may be repeated");
    return to.add_option("PIPELINE", arguments.pipelines, help)->required()->type_name("");
  }

  void no_run(CLI::App& to) const {
    to.add_flag("--no-run", arguments.no_run, "Leave the features to the next 'add' or 'pipeline run'")->group("What");
  }

  void replicas(CLI::App& to) const {
    const auto add = adder(to);
    CLI::Option* count =
        add(kOnKubernetes, "--replicas", arguments.replicas, "N", "Run the steps in about this many pods")
            ->check(between(1, 256));
    add(kOnKubernetes, "--listen", arguments.address, "HOST[:PORT]", "Where those pods reach this command")
        ->needs(count);
    add_cluster_options(to, arguments.cluster);
    count->needs("--listen", "--image", "--claim");
  }

  void add_looking() const {
    library(command("list", "List the built-in pipelines, and those of a library",
                    "  saccade pipeline list\n  saccade pipeline list library", list_pipelines))
        ->required(false);
    command("operators", "List the operators that a pipeline can use, or one's parameters",
            "  saccade pipeline operators\n  saccade pipeline operators objects", list_operators)
        .add_option("NAME", arguments.name, "An operator")
        ->type_name("");
    CLI::App& show = command("show", "Check pipelines, and draw their merged graph",
                             "  saccade pipeline show library\n"
                             "  saccade pipeline show cities objects dogs.yaml\n"
                             "  saccade pipeline show library --dot | dot -Tsvg > graph.svg\n"
                             "  saccade pipeline show cities --yaml > mine.yaml",
                             show_pipelines);
    pipelines(show, "A library, for all that it has published; then any names, YAML files or models");
    CLI::Option* dot = show.add_flag("--dot", arguments.dot, "For Graphviz")->excludes("--json")->group("What");
    show.add_flag("--yaml", arguments.yaml, "One pipeline's text instead")
        ->excludes(dot, "--json", "--set")
        ->group("What");
    published_name(command("info", "Show a pipeline's versions, its profile, and the files that it set aside",
                           "  saccade pipeline info library cities", describe_pipeline));
  }

  void add_trying() const {
    CLI::App& trying = work("try", "Run a pipeline on a sample, beside the published version, and change no feature",
                            "  saccade pipeline try library birds.onnx\n"
                            "  saccade pipeline try library objects --set objects.lines=256 --share 20%\n"
                            "  saccade pipeline try library dogs.yaml --arriving --share 50%\n"
                            "  saccade pipeline try library dogs --report",
                            try_pipeline);
    library(trying);
    pipelines(trying, "A name, a YAML file or a model")->expected(1);
    CLI::Option* share = adder(trying)("What", "--share", arguments.share, "SHARE",
                                       "Of the files, such as 20% [a tenth, but from 10 to 100 files]");
    CLI::Option* arriving =
        trying.add_flag("--arriving", arguments.arriving, "On a share of what is added from now on")->group("Trials");
    CLI::Option* report = trying.add_flag("--report", arguments.report, "Compare on what has arrived so far")
                              ->excludes(share, arriving, "--set")
                              ->group("Trials");
    trying.add_flag("--stop", arguments.stop, "End the trial")
        ->excludes(share, arriving, report, "--set")
        ->group("Trials");

    CLI::App& tune = work("tune", "Search a pipeline's parameters for the fastest that gets your examples right",
                          "  saccade pipeline tune dogs.yaml --examples labels.csv\n"
                          "  saccade pipeline tune library objects --examples sorted --vary objects.lines=192,256",
                          tune_pipeline);
    pipelines(tune, "A name, a YAML file or a model; after a library, if it is or uses a published one");
    const auto add = adder(tune);
    add("What", "--examples", arguments.examples, "PATH", "A table of files and labels, or a folder for each label")
        ->required();
    add("What", "--vary", arguments.vary, "STEP.PARAMETER=A,B", "Try only these; may be repeated [all that matter]");
    add("What", "--tolerance", arguments.tolerance, "SCORE", "May be given up for speed [0.01]")
        ->transform(share_from(0));
    add("What", "--rounds", arguments.rounds, "N", "The most parameters to change [3]")->check(between(1, 100));
  }

  void add_changing() const {
    CLI::App& publish = work("publish", "Give a library's files a feature, now and whenever more are added",
                             "  saccade pipeline publish library objects text cities\n"
                             "  saccade pipeline publish library logo --set logo.pictures=my-logos\n"
                             "  saccade pipeline publish library birds.onnx",
                             publish_pipelines);
    library(publish);
    pipelines(publish, "Names, YAML files or models");
    publish.add_flag("--trial", arguments.trial, "The version of that name that is on trial")->group("What");
    no_run(publish);
    replicas(publish);

    CLI::App& back = work("rollback", "Go back to an earlier version of a pipeline",
                          "  saccade pipeline rollback library objects", roll_back_pipeline);
    published_name(back);
    adder(back)("What", "--to", arguments.version, "N", "The version's number [the one before]");
    no_run(back);

    published_name(command("remove", "Take a pipeline out of a library, with its versions and features",
                           "  saccade pipeline remove library objects", remove_pipeline));

    CLI::App& run = work("run", "Make the features that are missing or stale",
                         "  saccade pipeline run library\n  saccade pipeline run library --retry", run_pipelines);
    library(run);
    run.add_flag("--retry", arguments.retry, "Also for the files that were set aside")->group("What");
    adder(run)("Speed", "--allocation", arguments.allocation, "", "Of workers; fixed quotas are a baseline [adaptive]")
        ->transform(one_of({pipeline::kAllocationNames.begin(), pipeline::kAllocationNames.end()}));
    replicas(run);

    CLI::App& worker =
        command("work", "Be one of the workers that --replicas starts",
                "  saccade pipeline work --coordinator 10.0.0.7:8753 --step 5c1f09e2", work_for_pipeline);
    adder(worker)(kGeneral, "--coordinator", arguments.address, "HOST:PORT", "Where 'pipeline run' listens")
        ->required();
    adder(worker)(kGeneral, "--step", arguments.step, "SIGNATURE", "The step to serve")->required();
  }
};

}  // namespace

void add_pipeline(CLI::App& app, PipelineArguments& arguments, bool& json) {
  CLI::App& parent =
      *app.add_subcommand("pipeline", "Tag a library by what its files show and say")->require_subcommand(1);
  parent.footer(
      "Examples:\n  saccade pipeline list\n  saccade pipeline publish library objects speech\n"
      "  saccade search library --tag dog --text 'happy birthday'");
  const PipelineGrammar grammar{parent, arguments, json};
  grammar.add_looking();
  grammar.add_trying();
  grammar.add_changing();
}

}  // namespace saccade::cli
