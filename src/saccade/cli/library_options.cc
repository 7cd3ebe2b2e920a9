#include "saccade/cli/options.h"
#include "saccade/library/search.h"

namespace saccade::cli {
namespace {

CLI::App& add_library_command(CLI::App& parent, const char* name, const char* purpose, const char* examples,
                              LibraryArguments& arguments, bool& json) {
  CLI::App& command = add_command(parent, name, purpose, examples, json);
  command.add_option("LIBRARY", arguments.library, "The library's folder")->required()->type_name("");
  return command;
}

void add_aggregation_switch(CLI::App& command, LibraryArguments& arguments) {
  command
      .add_flag("--no-aggregation", arguments.no_aggregation,
                "Judge each file alone, without the dates and likes of its copies")
      ->group("What");
}

void add_adding(CLI::App& app, LibraryArguments& arguments, bool& json) {
  CLI::App& command =
      add_library_command(app, "add", "Index videos and pictures in a library, creating it if necessary",
                          "  saccade add library ~/Videos ~/Pictures\n"
                          "  saccade add library downloads --tag news\n"
                          "  saccade add library",
                          arguments, json);
  const auto add = adder(command);
  command.add_option("PATH", arguments.paths, "Files and folders [all that were added before]")->type_name("");
  add("What", "--tag", arguments.tags, "TAG", "Tag these files; may be repeated");
  command.add_flag("--360", arguments.panorama, "These are 360-degree (equirectangular) videos or pictures")
      ->group("What");
  CLI::Option* faces =
      command.add_flag("--faces", arguments.faces, "Also index faces, for 'search --mode people'")->group("What");
  add("What", "--face-model", arguments.face_model, "MODEL", "The embedding model that compares faces [siglip-base]")
      ->needs(faces);
  command
      .add_flag("--subjects", arguments.subjects,
                "Also index what pictures show, for 'search --text'; downloads a model of 813 MB")
      ->group("What");
  add("What", "--descriptor", arguments.descriptor, "NAME",
      "For a new library, how frames are indexed: sift, or a model such as dinov2-small [sift]");
  add("What", "--shard", arguments.shard, "I/N",
      "For a new library: make it shard I of N, counted from 0, and add only that shard's files");
  add("Speed", "--passes", arguments.passes, "",
      "quick indexes only 12 frames of each video; both does that first, and then the rest; auto is both for "
      "large collections [auto]")
      ->transform(one_of({"auto", "both", "quick"}));
  add_all_threads(command, arguments.input);
  run_traced(command, [&] { add_to_library(arguments, json); });
}

void add_searching(CLI::App& app, LibraryArguments& arguments, bool& json) {
  CLI::App& command = add_library_command(app, "search", "Find where a clip or picture comes from, and its copies",
                                          "  saccade search library clip.mp4\n"
                                          "  saccade search library screenshot.png --tag news\n"
                                          "  saccade search library portrait.jpg --mode people\n"
                                          "  saccade search library --text 'dogs on a beach'\n"
                                          "  saccade search library --tag dog --text 'happy birthday'",
                                          arguments, json);
  const auto add = adder(command);
  command.get_option("LIBRARY")->description("The library's folder, or its servers' URLs separated by commas");
  command
      .add_option("QUERY", arguments.input.video,
                  "A video, a picture or a URL; leave it out to search by --tag or --text alone")
      ->type_name("");
  add("What", "--mode", arguments.mode, "",
      "copy finds any shared footage, duplicate only whole copies, similar also the same scene, people the "
      "same faces, and sound the same recording; 360 takes a 360-degree query [copy]")
      ->transform(one_of({library::kModeNames.begin(), library::kModeNames.end()}));
  add("What", "--tag", arguments.tags, "TAG", "Only files with this tag, from you or a pipeline; may be repeated");
  add("What", "--text", arguments.text, "WORDS",
      "Only files that show this, after 'add --subjects', or in which pipelines read or heard all these words");
  add("What", "--by", arguments.by, "PIPELINE", "Rank by similarity to QUERY, using this pipeline's embeddings")
      ->needs("QUERY")
      ->excludes("--mode");
  add("What", "--limit", arguments.limit, "N", "The most matches to list [20]")->check(between(1, 100'000));
  add_aggregation_switch(command, arguments);
  add_all_threads(command, arguments.input);
  command.callback([&] { search_library(arguments, json); });
}

void add_duplicates(CLI::App& app, LibraryArguments& arguments, bool& json) {
  CLI::App& command = add_library_command(app, "dupes", "List a library's duplicates, and which of each group to keep",
                                          "  saccade dupes library --csv duplicates.csv\n"
                                          "  saccade dupes library --protect ~/Pictures/Archive --move-aside\n"
                                          "  saccade dupes library --move-aside --choose ~/Videos/film.mkv\n"
                                          "  saccade dupes library --undo",
                                          arguments, json);
  CLI::Option* csv = adder(command)(kFiles, "--csv", arguments.csv, "FILE.csv", "A row for each file of each group");
  CLI::Option* move = command
                          .add_flag("--move-aside", arguments.move_aside,
                                    "Move copies that provably hold nothing of their own into a folder .saccade-aside")
                          ->group("Clean up");
  const auto add = adder(command);
  add("Clean up", "--choose", arguments.chosen, "FILE...",
      "With --move-aside: keep this file, and move the rest of its group even if they differ from it")
      ->allow_extra_args()
      ->needs(move);
  command
      .add_flag("--lesser", arguments.lesser,
                "With --move-aside: also move copies that seem to be made from the kept file, and to add nothing")
      ->needs(move)
      ->excludes("--choose")
      ->group("Clean up");
  const char* const kRemembered = "Folders, which the library remembers";
  add(kRemembered, "--prefer", arguments.preferred, "FOLDER",
      "Of equal copies, keep the one in this folder; may be repeated, best first");
  add(kRemembered, "--protect", arguments.protect, "FOLDER", "Never move a file out of this folder; may be repeated");
  add(kRemembered, "--forget", arguments.forget, "FOLDER", "No longer prefer or protect this folder");
  add_all_threads(command, arguments.input);
  command.add_flag("--undo", arguments.undo, "Bring back what was last moved aside")
      ->excludes(csv, move)
      ->group("Clean up");
  command.callback([&] { list_duplicates(arguments, json); });
}

void add_upkeep(CLI::App& app, LibraryArguments& arguments, bool& json) {
  CLI::App& parent = *app.add_subcommand("library", "Inspect, check and correct a library")->require_subcommand(1);
  parent.footer("Examples:\n  saccade library info library\n  saccade library not-same library a.mp4 b.mp4");
  const auto add = [&](const char* name, const char* purpose, const char* examples, auto action) -> CLI::App& {
    return *add_library_command(parent, name, purpose, examples, arguments, json).callback([&, action] {
      action(arguments, json);
    });
  };
  add("info", "Show what a library holds, or all that it knows of one file",
      "  saccade library info library\n  saccade library info library ~/Videos/film.mp4", describe_library)
      .add_option("FILE", arguments.input.video, "One of its files")
      ->type_name("");
  add("check", "Verify a library, rebuild a damaged index, and list missing files", "  saccade library check library",
      check_library);

  CLI::App& remove = add("remove", "Remove files from a library, but not from the disk",
                         "  saccade library remove library ~/Videos/old\n  saccade library remove library --missing",
                         remove_from_library);
  remove.add_option("PATH", arguments.paths, "Files and folders")->type_name("");
  remove.add_flag("--missing", arguments.missing,
                  "Remove only files that no longer exist, or that are under a PATH on an unmounted drive");

  CLI::App& mark = add("not-same", "Mark two files as different, however alike they look",
                       "  saccade library not-same library a.mp4 b.mp4", mark_in_library);
  mark.add_option("FILES", arguments.paths, "The two files")->required()->expected(2)->type_name("");
  mark.add_flag("--undo", arguments.undo, "Remove the mark");

  add_aggregation_switch(add("plagiarism", "List reposts of others' videos, by the upload dates in their sidecar files",
                             "  saccade library plagiarism library", list_plagiarism),
                         arguments);
}

}  // namespace

void add_library(CLI::App& app, LibraryArguments& arguments, bool& json) {
  add_adding(app, arguments, json);
  add_searching(app, arguments, json);
  add_duplicates(app, arguments, json);
  add_upkeep(app, arguments, json);
}

}  // namespace saccade::cli
