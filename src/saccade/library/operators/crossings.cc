// Counting, as an operator.

#include "saccade/counting/count.h"
#include "saccade/inference/detector_choice.h"
#include "saccade/library/operators/catalogue.h"
#include "saccade/media/endings.h"

namespace saccade::operators {

Kind count_kind() {
  using enum Parameter::Form;
  const auto make = [](const Settings& settings, const Context& context, const InferenceClient& client) -> Work {
    counting::CountOptions options;
    events::SiteText site;
    site.lines = {settings.text("line")};
    options.site = events::parse_site(site);
    options.video.policy = sampling::Policy::standard(sampling::Task::kCount);
    inference::DetectorOptions detecting{.classes = settings.at("classes"), .inference = client};
    options.counted = counting::CountedKinds::take_from(detecting.classes);
    const auto models = inference::DetectorChoice::of(inference::DetectorChoice::named(""), detecting.classes);
    return [=, direction = settings.text("direction")](const Input& input) -> Value {
      if (media::looks_like_picture(input.file)) return 0.0;
      const Context quiet{.threads = 1, .stop = context.stop};
      media::VideoReader reader(input.file, {.stop = context.stop});
      const events::Totals::Line line =
          counting::count(reader, *models.load(detecting, quiet), options, quiet).tally.totals().lines.at(0);
      return static_cast<double>(direction == "both"
                                     ? line.both_ways()
                                     : events::total(direction == "forward" ? line.forward : line.backward));
    };
  };
  return {.name = "count",
          .purpose = "Counts what crosses a line, as 'saccade count' does",
          .gives = Type::kNumber,
          .heavy = true,
          .parameters = {{"line", kText, std::nullopt, "X1,Y1,X2,Y2 from 0 to 1, in quotes"},
                         {"classes", kWords, "vehicle", "what to count"},
                         {"direction", kChoice, "both", "which crossings", 0, 0, {"both", "forward", "backward"}}},
          .make = make};
}

}  // namespace saccade::operators
