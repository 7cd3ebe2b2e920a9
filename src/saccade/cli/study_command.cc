#include <csignal>

#include "saccade/base/error.h"
#include "saccade/base/printable.h"
#include "saccade/base/text.h"
#include "saccade/cli/inputs.h"
#include "saccade/cli/outputs.h"
#include "saccade/cli/video_command.h"
#include "saccade/counting/study/arm_proposal.h"
#include "saccade/counting/study/card.h"
#include "saccade/counting/study/exports.h"
#include "saccade/media/endings.h"
#include "saccade/server/study_server.h"

namespace saccade::cli {
namespace {

using output::Json;

constexpr int kStudyPort = 8751;  // beside that of `serve`
constexpr size_t kLargestManualCount = size_t{16} << 20U;

/// What the command line says of the setup. Its lines and zones take the place of all that are saved.
Json setup_changes(const StudyArguments& arguments) {
  const events::SiteText& site = arguments.site;
  Json changes = Json::object();
  if (!site.lines.empty() || !site.zones.empty()) changes.update({{"lines", site.lines}, {"zones", site.zones}});
  const std::map<std::string, std::string> texts{{"ground", site.ground},           {"ground_size", site.ground_size},
                                                 {"speed_limit", site.speed_limit}, {"interval", arguments.interval},
                                                 {"grouping", arguments.grouping},  {"drive", arguments.drive},
                                                 {"units", arguments.units},        {"title", arguments.title}};
  for (const auto& [key, text] : texts) {
    if (!text.empty()) changes[key] = text;
  }
  if (!arguments.watch.models.classes.empty()) changes["classes"] = arguments.watch.models.classes;
  if (arguments.north) changes["north"] = *arguments.north;
  if (arguments.intersection) changes["intersection"] = *arguments.intersection;
  return changes;
}

study::CardOptions card_options(const StudyArguments& arguments, const std::vector<std::string>& videos,
                                const study::Setup& setup) {
  const VideoArguments& typed = arguments.watch;
  study::CardOptions options{.paths = videos, .start_time = arguments.start_time, .in_order = arguments.in_order};
  options.method = {typed.models.detector, typed.fixed, typed.accuracy, typed.models.confidence, typed.input.fps};
  options.reading = reader_options(typed.input, 1);
  options.prepare = [watch = typed](const study::Method& method) mutable {
    std::tie(watch.models.detector, watch.fixed, watch.accuracy, watch.models.confidence) =
        std::tie(method.model, method.configuration, method.accuracy, method.confidence);
    watch.models.classes.clear();
    const ModelChoice models(watch.models, sampling::Task::kCount);
    return study::AnalysisOptions{policy_for(watch, sampling::Task::kCount), [models] { return models.load(1); }};
  };
  options.check_classes = [setup](const std::vector<std::string>& names) {
    (void)study::ClassGroups::of(names, setup);
  };
  return options;
}

/// The files to hand in, which are opened before the work so that a mistyped name is found at once.
class Deliverables {
 public:
  explicit Deliverables(const StudyArguments& arguments) {
    add(arguments.workbook, FileKind::kWorkbook, ".xlsx", study::results_workbook);
    add(arguments.pdf, FileKind::kPdf, ".pdf", study::results_pdf);
    add(arguments.utdf, FileKind::kText, "",
        [](const auto& results, const auto& /*comparison*/) { return study::results_utdf(results); });
  }

  /// None takes its name until all are made.
  std::string write(const study::Results& results, const std::optional<study::Comparison>& comparison) {
    std::vector<std::string> names;
    for (const auto& [file, make] : files_) file->write(make(results, comparison));
    for (const auto& [file, make] : files_) {
      file->commit();
      names.push_back(file->name());
    }
    return wrote_text(names);
  }

 private:
  using Maker = std::function<std::string(const study::Results&, const std::optional<study::Comparison>&)>;

  void add(const std::string& name, FileKind kind, std::string_view ending, Maker make) {
    if (name.empty()) return;
    const std::string typed = lower(Path(name).extension().string());
    if (!ending.empty() && !typed.empty() && typed != ending)
      throw UsageError("{}: its name must end in {}", name, ending);
    claim_output(name, kind);
    files_.emplace_back(std::make_unique<AtomicFile>(name), std::move(make));
  }

  std::vector<std::pair<std::unique_ptr<AtomicFile>, Maker>> files_;
};

auto about_file(const std::string& name, const auto& work) try { return work(); } catch (const Error& error) {
  throw Error("{}: {}", name, error.what());
}

std::vector<std::string> proposed_lines(const study::Recording& recording, const study::Setup& setup) {
  std::vector<std::string> lines;
  std::ranges::transform(propose_arms(sample_paths(recording), recording.facts(), setup.north_degrees),
                         std::back_inserter(lines), study::line_text);
  return lines;
}

}  // namespace

void study_traffic(const StudyArguments& arguments, bool json) {
  std::signal(SIGXFSZ, SIG_IGN);  // a limit on file size is then an error, like a full disk
  const std::vector<std::string> videos = media::videos_in(arguments.paths);
  const std::string review = arguments.review.empty() ? arguments.tracks + ".review.json" : arguments.review;
  Json changes = setup_changes(arguments);
  const study::Setup setup = study::ReviewFile::load(review).setup.changed(changes);
  if (!arguments.start_time.empty()) (void)Calendar::parse(arguments.start_time);
  if (setup.site.speed_limit_kmh && !setup.site.ground) throw UsageError("--speed-limit needs --ground");
  add_inputs(videos);
  add_inputs({arguments.manual, arguments.watch.models.detector, arguments.tracks, review});
  std::vector<output::TextSheet> manual;
  if (!arguments.manual.empty()) {
    const std::string bytes = read_file(arguments.manual, kLargestManualCount);
    manual = about_file(arguments.manual, [&] { return output::parse_spreadsheet(bytes); });
  }
  Deliverables deliverables(arguments);
  std::optional<server::StudyServer> page;
  if (arguments.page) {
    const net::Address address =
        arguments.listen.empty() ? net::Address{.port = kStudyPort} : net::Address::parse(arguments.listen, kStudyPort);
    page.emplace(server::Access{address, environment("SACCADE_TOKEN").value_or("")});
  }

  ProgressBar bar;
  const study::OpenedCard card = open_card(arguments.tracks, card_options(arguments, videos, setup),
                                           bar.context(all_threads_for(arguments.watch.input)));
  bar.clear();
  const bool has_no_gates = setup.site.gates() == 0;
  const std::vector<std::string> proposed =
      arguments.propose || has_no_gates ? proposed_lines(*card.recording, setup) : std::vector<std::string>();
  if (arguments.propose && proposed.empty())
    throw Error("{}: has too few paths to propose lines from", arguments.tracks);
  if (arguments.propose || (has_no_gates && page)) changes["lines"] = proposed;

  study::Study opened(card.recording, review, changes);
  const std::shared_ptr<const study::Results> results = opened.results();
  std::optional<study::Comparison> comparison;
  if (!arguments.manual.empty())
    comparison = about_file(arguments.manual, [&] { return compare_with_manual(*results, manual); });
  Result result{results_json(*results, comparison), results_summary(*results, comparison), results->warnings};
  describe_card(card, *results, result.json, result.warnings);
  for (const std::string& warning : comparison ? comparison->warnings : std::vector<std::string>())
    result.warnings.push_back(arguments.manual + ": " + warning);
  if (!proposed.empty()) {
    result.json["proposed_lines"] = proposed;
    result.summary +=
        std::format("\nProposed lines{}:\n  --line {}\n",
                    results->setup.site.gates() == 0 ? ", which --propose counts at and --page lets you move" : "",
                    join(proposed, " \\\n  --line "));
  }
  if (const std::string wrote = deliverables.write(*results, comparison); !wrote.empty())
    result.summary += "\n" + wrote;
  if (!page) return print(std::move(result), json);

  page->start(std::move(opened));
  result.json["url"] = page->address().url();
  result.summary += std::format("\nThe page is at {}. What you do there is saved in {}. Ctrl-C ends it.\n",
                                page->address().url(), printable_line(review));
  print(std::move(result), json);
  while (interruption().sleep(1h)) {
  }
}

}  // namespace saccade::cli
