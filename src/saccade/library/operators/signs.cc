#include "saccade/base/words.h"
#include "saccade/library/operators/catalogue.h"
#include "saccade/library/signs/logo_finder.h"
#include "saccade/library/signs/text_reader.h"

// Operators for what is written or drawn on the picture.
namespace saccade::operators {
namespace {

Parameter most_lines(int usual, std::vector<std::string> worth_trying) {
  return {"lines", Parameter::Form::kWhole, std::to_string(usual), "the most on a frame's shorter side", 64, 2160,
          {},      std::move(worth_trying)};
}

}  // namespace

Kind ocr_kind() {
  using enum Parameter::Form;
  const auto make = [](const Settings& settings, const Context& context, const InferenceClient&) -> Work {
    const auto reader_for = [&](int lines) {
      return Lazy<signs::TextReader>(
          [=] { return signs::TextReader({settings.text("languages"), lines, settings.number("confidence")}); });
    };
    const int lines = settings.whole("lines");
    return [context, of_videos = reader_for(lines),
            of_pictures = reader_for(std::min(3 * lines, 2160))](const Input& input) -> Value {
      const SampledFrames& sample = input.sampled_frames();
      Mentions text;
      sample.for_each_stretch([&](const SampledFrames& stretch) {
        const auto unchanged = [&](size_t frame) { return !stretch.changed(frame, Change::kLasting); };
        const auto writings =
            (sample.is_picture() ? of_pictures : of_videos)->read(stretch.frames, context.stop, unchanged);
        for (size_t index = 0; index < writings.size(); ++index) {
          for (const signs::RecognisedText& line : writings[index])
            text.push_back({line.text, "written", line.score, span_of(stretch.frames[index])});
        }
      });
      return joined(std::move(text));
    };
  };
  const signs::TextOptions usual;
  return {.name = "ocr",
          .purpose = "Reads the text in the picture, with Tesseract",
          .takes = {Type::kFrames},
          .gives = Type::kText,
          .heavy = true,
          .parameters = {{"languages", kText, usual.languages, "Tesseract's, such as eng+deu"},
                         least_score_parameter("confidence", usual.confidence),
                         most_lines(usual.lines, {"360", "540"})},
          .make = make};
}

Kind logo_kind() {
  using enum Parameter::Form;
  const auto make = [](const Settings& settings, const Context& context, const InferenceClient&) -> Work {
    const std::vector<Path> pictures(settings.at("pictures").begin(), settings.at("pictures").end());
    const Lazy<signs::LogoFinder> finder(
        [=] { return signs::LogoFinder(pictures, {settings.number("threshold"), settings.whole("lines")}); });
    return [=](const Input& input) -> Value {
      constexpr size_t kShortestName = 3;
      Mentions logos;
      for (const Frame& frame : input.sampled_frames().gated(Change::kLasting).spread(settings.whole("frames"))) {
        if (context.stopped()) break;
        for (const signs::LogoSighting& seen : finder->find(frame))
          logos.push_back({pictures[seen.logo].stem(), "", seen.score, span_of(frame)});
      }
      std::map<std::string, std::string> names;
      for (const Path& picture : pictures) names[plain_words(picture.stem().native())] = picture.stem();
      for (const Mention& line : input.mentions()) {
        const auto name = names.find(plain_words(line.text));
        if (name != names.end() && name->first.size() >= kShortestName &&
            name->first.find_first_not_of("0123456789 ") != std::string::npos)
          logos.push_back({name->second, "", line.score, line.span});
      }
      return joined(std::move(logos));
    };
  };
  const signs::LogoOptions usual;
  return {.name = "logo",
          .purpose = "Tags it with the names of your pictures that it shows, or that a line of text spells",
          .takes = {Type::kFrames, Type::kText},
          .parameters = {{"pictures", kPictures, std::nullopt, "files or folders of logos"},
                         least_score_parameter("threshold", usual.threshold),
                         frames_parameter(24),
                         most_lines(usual.lines, {"270", "360", "720"})},
          .make = make};
}

}  // namespace saccade::operators
