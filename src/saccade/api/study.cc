#include "saccade/study.h"

#include "saccade/api/controlled_work.h"
#include "saccade/api/conversions.h"
#include "saccade/base/output_guard.h"
#include "saccade/base/text.h"
#include "saccade/counting/study/arm_proposal.h"
#include "saccade/counting/study/card.h"
#include "saccade/counting/study/exports.h"
#include "saccade/counting/study/study.h"
#include "saccade/media/endings.h"

namespace saccade {
namespace {

study::CardOptions card_options(const StudySource& source, const Context& context) {
  const DetectionSettings& asked = source.detection;
  (void)api::policy_of(asked);  // a wrong one must not be stored
  study::CardOptions options;
  options.paths = media::videos_in({source.paths.begin(), source.paths.end()});
  options.start_time = source.start_time;
  options.in_order = source.in_order;
  options.method = {asked.model, asked.fixed, asked.accuracy, asked.confidence};
  options.reading.stop = context.stop;
  options.prepare = [&context](const study::Method& method) {
    const auto models = inference::DetectorChoice::of(inference::DetectorChoice::named(method.model), {});
    return study::AnalysisOptions{
        api::policy_of({method.model, method.confidence, method.accuracy, method.configuration}),
        [&context, models, confidence = method.confidence] {
          return models.load({.confidence = confidence}, context);
        }};
  };
  options.check_classes = [](const std::vector<std::string>& /*names*/) {};
  return options;
}

output::Json setup_changes(const StudySettings& settings) {
  const events::SiteText site = api::site_text(settings.site);
  output::Json changes = output::Json::object();
  if (!site.lines.empty() || !site.zones.empty()) changes.update({{"lines", site.lines}, {"zones", site.zones}});
  const std::string interval = settings.interval ? std::format("{:f}", settings.interval->count()) : "";
  for (const auto& [key, text] : {std::pair("ground", site.ground),
                                  {"ground_size", site.ground_size},
                                  {"speed_limit", site.speed_limit},
                                  {"interval", interval},
                                  {"grouping", settings.grouping},
                                  {"drive", settings.drive},
                                  {"title", settings.title}}) {
    if (!text.empty()) changes[key] = text;
  }
  if (!settings.classes.empty()) changes["classes"] = settings.classes;
  if (settings.north_degrees) changes["north"] = *settings.north_degrees;
  if (std::isnan(settings.north_degrees.value_or(0))) throw UsageError("north must be from -360 to 360 degrees");
  return changes;
}

}  // namespace

struct Study::State {
  Path tracks, review;
  study::OpenedCard card;
};

struct StudyReport::State {
  std::shared_ptr<const study::Results> results;
  OutputGuard guard;
};

Study::Study(const Path& tracks, const StudySource& source, const Control& control)
    : state_(ControlledWork::run(control, [&](const Context& context) {
        if (tracks.empty()) throw UsageError("the file of tracks has no name");
        const Path file = absolute(tracks);  // the working folder may change before the next count
        return std::make_shared<State>(file, file.string() + ".review.json",
                                       open_card(file, card_options(source, context), context));
      })) {}

StudyReport Study::count(const StudySettings& settings) const {
  return with_public_errors([&] {
    auto own = std::make_shared<StudyReport::State>();
    own->results = study::Study(state_->card.recording, state_->review, setup_changes(settings)).results();
    own->guard.add_input(state_->tracks);
    own->guard.add_input(state_->review);
    const study::Results& results = *own->results;
    StudyReport report;
    report.lines = api::public_lines(results.tally.totals(), results.setup.site);
    report.warnings = results.warnings;
    report.summary = study::results_summary(results, std::nullopt);
    output::Json json = study::results_json(results, std::nullopt);
    study::describe_card(state_->card, results, json, report.warnings);
    report.json = api::json_text(std::move(json), report.warnings);
    report.state_ = std::move(own);
    return report;
  });
}

std::vector<CountingSite::Line> Study::propose_lines() const {
  const study::Recording& recording = *state_->card.recording;
  const std::optional<double> north = study::ReviewFile::load(state_->review).setup.north_degrees;
  std::vector<CountingSite::Line> lines;
  for (const auto& [name, from, to] : propose_arms(sample_paths(recording), recording.facts(), north)) {
    const auto share = [](double value) { return output::rounded(value, 3); };
    lines.push_back({name, {share(from.x), share(from.y), share(to.x), share(to.y)}});
  }
  return lines;
}

std::string Study::still() const { return state_->card.recording->still(); }

void StudyReport::write(const Path& file) const {
  with_public_errors([&] {
    if (!state_) throw UsageError("this report is of no study");
    const std::string ending = lower(file.extension().string());
    if (ending != ".xlsx" && ending != ".pdf" && ending != ".csv")
      throw UsageError("{}: its name must end in .xlsx, .pdf or .csv", file.string());
    state_->guard.check({file, ending == ".xlsx"  ? FileKind::kWorkbook
                               : ending == ".pdf" ? FileKind::kPdf
                                                  : FileKind::kText});
    const study::Results& results = *state_->results;
    write_file(file, ending == ".xlsx"  ? study::results_workbook(results, std::nullopt)
                     : ending == ".pdf" ? study::results_pdf(results, std::nullopt)
                                        : study::results_utdf(results));
  });
}

}  // namespace saccade
