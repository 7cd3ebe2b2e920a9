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
    to.add_flag("--no-run", arguments.no_run, "Do not process the files now; the next 'add' or 'pipeline run' will")
        ->group("What");
  }

  void replicas(CLI::App& to) const {
    const auto add = adder(to);
    CLI::Option* count =
        add(kOnKubernetes, "--replicas", arguments.replicas, "N", "Run the steps in about this many pods")
            ->check(between(1, 256));
    add(kOnKubernetes, "--listen", arguments.address, "HOST[:PORT]",
        "The address at which those pods reach this command")
        ->needs(count);
    add_cluster_options(to, arguments.cluster);
    count->needs("--listen", "--image", "--claim");
  }

  void add_looking() const {
    library(command("list", "List the built-in pipelines, and those of a library",
                    "  saccade pipeline list\n  saccade pipeline list library", list_pipelines))
        ->required(false);
    command("operators", "List the operators that a pipeline can use, or one operator's parameters",
            "  saccade pipeline operators\n  saccade pipeline operators objects", list_operators)
        .add_option("NAME", arguments.name, "An operator")
        ->type_name("");
    CLI::App& show = command("show", "Check pipelines, and draw their merged graph",
                             "  saccade pipeline show library\n"
                             "  saccade pipeline show cities objects dogs.yaml\n"
                             "  saccade pipeline show library --dot | dot -Tsvg > graph.svg\n"
                             "  saccade pipeline show cities --yaml > mine.yaml",
                             show_pipelines);
    pipelines(show,
              "Pipelines' names, YAML files or models. A library may come first, to include its published pipelines");
    CLI::Option* dot = show.add_flag("--dot", arguments.dot, "Print the graph in Graphviz's format")
                           ->excludes("--json")
                           ->group("What");
    show.add_flag("--yaml", arguments.yaml, "Print one pipeline's YAML instead")
        ->excludes(dot, "--json", "--set")
        ->group("What");
    published_name(command("info", "Show a pipeline's versions and cost, and the files on which it failed",
                           "  saccade pipeline info library cities", describe_pipeline));
  }

  void add_trying() const {
    CLI::App& trying = work("try", "Try a pipeline on a sample of a library, without changing search results",
                            "  saccade pipeline try library birds.onnx\n"
                            "  saccade pipeline try library objects --set objects.lines=256 --share 20%\n"
                            "  saccade pipeline try library dogs.yaml --arriving --share 50%\n"
                            "  saccade pipeline try library dogs --report",
                            try_pipeline);
    library(trying);
    pipelines(trying, "A name, a YAML file or a model")->expected(1);
    CLI::Option* share =
        adder(trying)("What", "--share", arguments.share, "SHARE",
                      "The share of the files to try it on, such as 20% [a tenth, but from 10 to 100 files]");
    CLI::Option* arriving = trying
                                .add_flag("--arriving", arguments.arriving,
                                          "Start a trial on a share of the files that are added from now on")
                                ->group("Trials");
    CLI::Option* report =
        trying
            .add_flag("--report", arguments.report, "Compare the trial's results so far with the published version's")
            ->excludes(share, arriving, "--set")
            ->group("Trials");
    trying.add_flag("--stop", arguments.stop, "End the trial")
        ->excludes(share, arriving, report, "--set")
        ->group("Trials");

    CLI::App& tune = work("tune", "Search a pipeline's parameters for the fastest that gets your examples right",
                          "  saccade pipeline tune dogs.yaml --examples labels.csv\n"
                          "  saccade pipeline tune library objects --examples sorted --vary objects.lines=192,256",
                          tune_pipeline);
    pipelines(tune, "A name, a YAML file or a model. Name a library first if that is, or uses, a published pipeline");
    const auto add = adder(tune);
    add("What", "--examples", arguments.examples, "PATH", "A table of files and labels, or a folder for each label")
        ->required();
    add("What", "--vary", arguments.vary, "STEP.PARAMETER=A,B",
        "Try only these values; may be repeated [thresholds, input sizes, sampling and precision]");
    add("What", "--tolerance", arguments.tolerance, "SCORE",
        "Choose the fastest variant whose score is at most this far below the best [0.01]")
        ->transform(share_from(0));
    add("What", "--rounds", arguments.rounds, "N", "The most parameters to change [3]")->check(between(1, 100));
  }

  void add_changing() const {
    CLI::App& publish = work("publish", "Run pipelines on a library's files, now and whenever more are added",
                             "  saccade pipeline publish library objects text cities\n"
                             "  saccade pipeline publish library logo --set logo.pictures=my-logos\n"
                             "  saccade pipeline publish library birds.onnx",
                             publish_pipelines);
    library(publish);
    pipelines(publish, "Names, YAML files or models");
    publish.add_flag("--trial", arguments.trial, "Publish the version that 'pipeline try --arriving' is testing")
        ->group("What");
    no_run(publish);
    replicas(publish);

    CLI::App& back = work("rollback", "Go back to an earlier version of a pipeline",
                          "  saccade pipeline rollback library objects", roll_back_pipeline);
    published_name(back);
    adder(back)("What", "--to", arguments.version, "N", "The version's number [the one before]");
    no_run(back);

    published_name(command("remove", "Remove a pipeline from a library, with its versions and results",
                           "  saccade pipeline remove library objects", remove_pipeline));

    CLI::App& run = work("run", "Compute the published pipelines' missing or outdated results",
                         "  saccade pipeline run library\n  saccade pipeline run library --retry", run_pipelines);
    library(run);
    run.add_flag("--retry", arguments.retry, "Also try again the files on which a step failed")->group("What");
    adder(run)("Speed", "--allocation", arguments.allocation, "",
               "How workers are divided among the steps; shared is one queue for all, and fixed a baseline for "
               "comparison [shared]")
        ->transform(one_of({pipeline::kAllocationNames.begin(), pipeline::kAllocationNames.end()}));
    replicas(run);

    CLI::App& worker =
        command("work", "Run as a worker pod; --replicas starts these for you",
                "  saccade pipeline work --coordinator 10.0.0.7:8753 --step 5c1f09e2", work_for_pipeline);
    adder(worker)(kGeneral, "--coordinator", arguments.address, "HOST:PORT", "Where 'pipeline run' listens")
        ->required();
    adder(worker)(kGeneral, "--step", arguments.step, "SIGNATURE", "The step to run")->required();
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
