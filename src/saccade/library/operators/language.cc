#include "saccade/base/words.h"
#include "saccade/inference/entity_finder.h"
#include "saccade/inference/transcriber.h"
#include "saccade/library/operators/catalogue.h"
#include "saccade/library/operators/gazetteer.h"
#include "saccade/media/sound_reader.h"

// Operators that run models of speech and language.
namespace saccade::operators {
namespace {

/// The model learnt from news in which a city's name alone on a line is mostly its team's.
std::string kind_of(const inference::Entity& name, const std::string& line) {
  if (name.kind != "organisation" || plain_words(name.text) != plain_words(line)) return name.kind;
  const std::vector<std::string> cities = Gazetteer::cities().within(line);
  return !cities.empty() && plain_words(cities.front()) == plain_words(line) ? "place" : name.kind;
}

}  // namespace

Kind speech_kind() {
  const auto make = [](const Settings& settings, const Context& context, const InferenceClient& client) -> Work {
    using inference::Transcriber;
    const std::string& language = settings.text("language");
    const inference::SpeechOptions options{runtime_in(settings), language == "auto" ? "" : language};
    inference::check_language(options.language);
    const auto transcriber = lazy_model<Transcriber>(settings, inference::Head::kWhisper, context, client, options);
    return [=](const Input& input) -> Value {
      media::SoundReader sound(input.file, Transcriber::kSampleRate);
      Mentions text;
      if (!sound.has_sound()) return text;
      auto left = static_cast<size_t>(std::min<Seconds>(input.longest, 1000h).count() * Transcriber::kSampleRate);
      const auto read = [&](size_t wanted) {
        std::vector<float> samples = sound.read(std::min(wanted, left));
        left -= samples.size();
        return samples;
      };
      const auto in_video = [&](Seconds time) { return std::max<Seconds>(0s, time - sound.lead()); };
      for (const inference::Utterance& said : transcriber->transcribe(read, context.stop))
        text.push_back({said.text, "spoken", said.score, {in_video(said.span.start), in_video(said.span.end)}});
      return text;
    };
  };
  return {.name = "speech",
          .purpose = "Writes down what is said",
          .gives = Type::kText,
          .heavy = true,
          .parameters = {model_parameter(inference::kDefaultTranscriber),
                         {"language", Parameter::Form::kText, "auto", "a code such as en or de"},
                         precision_parameter()},
          .make = make};
}

Kind entities_kind() {
  const auto make = [](const Settings& settings, const Context& context, const InferenceClient& client) -> Work {
    const auto finder = lazy_model<inference::EntityFinder>(settings, inference::Head::kEntities, context, client,
                                                            inference::RuntimeOptions());
    return [=](const Input& input) -> Value {
      std::map<std::string, Mentions> places;
      for (const Mention& line : input.mentions()) places[line.text].push_back(line);
      std::vector<std::string> lines;
      lines.reserve(places.size());
      for (const auto& [line, where] : places) lines.push_back(line);
      Mentions names;
      if (lines.empty()) return names;
      for (const inference::Entity& name : finder->find(lines, context.stop)) {
        if (name.score < settings.number("confidence")) continue;
        for (const Mention& line : places[lines[name.line]])
          names.push_back({name.text, kind_of(name, line.text), name.score, line.span});
      }
      return joined(std::move(names));
    };
  };
  return {.name = "entities",
          .purpose = "Tags it with the names in the text, each of the kind person, place, organisation or other",
          .takes = {Type::kText},
          .heavy = true,
          .parameters = {model_parameter(inference::kDefaultEntityFinder), least_score_parameter("confidence", 0.3)},
          .make = make};
}

}  // namespace saccade::operators
