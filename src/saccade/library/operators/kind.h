#pragma once

#include <map>
#include <mutex>

#include "saccade/base/context.h"
#include "saccade/base/error.h"
#include "saccade/base/loading.h"
#include "saccade/inference/picture_model.h"
#include "saccade/inference/pull.h"
#include "saccade/library/operators/value.h"

// What an operator is: its parameters, its types, and how its work is made.
namespace saccade::operators {

using inference::InferenceClient;

struct Parameter {
  enum class Form {
    kNumber,
    kWhole,
    kDuration,
    kChoice,
    kText,
    kWords,     ///< A list.
    kModel,     ///< By name or path.
    kFile,      ///< A path, or one of the `choices`.
    kPictures,  ///< Files and folders.
  };

  std::string name;
  Form form = Form::kNumber;
  std::optional<std::string> usual;  ///< Without one, it must be given.
  std::string meaning;
  double least = 0, most = 1;
  std::vector<std::string> choices;
  std::vector<std::string> variants;  ///< For tuning to try.
  bool outdates_results = true;       ///< If not, stored results hold for as long as it has its usual value.
};

/// Every parameter's values, checked. Durations are in seconds, and paths are absolute.
struct Settings : std::map<std::string, std::vector<std::string>> {
  [[nodiscard]] const std::string& text(const std::string& name) const { return at(name).front(); }
  [[nodiscard]] double number(const std::string& name) const { return std::stod(text(name)); }
  [[nodiscard]] int whole(const std::string& name) const { return static_cast<int>(number(name)); }
};

struct Input {
  Path file;
  std::vector<std::shared_ptr<const Value>> values;
  Seconds longest = Seconds::max();               ///< Of the file's sound to listen to.
  std::shared_ptr<const std::string> thumbnails;  ///< As the library stores them. Null if they are not at hand.

  /// The one among the values.
  [[nodiscard]] const SampledFrames& sampled_frames() const;
  /// Those of all the values.
  [[nodiscard]] Mentions mentions() const;
};

/// Safe for several threads at once. After a stop, its result may be incomplete.
using Work = std::function<Value(const Input&)>;

struct Kind {
  std::string name, purpose;
  int version = 1;          ///< Raised when its results change, so that they are made again.
  std::vector<Type> takes;  ///< None: it reads the file. If frames come first, it needs exactly one input of them.
  Type gives = Type::kTags;
  bool heavy = false;  ///< It runs a model, and so may compete for a device.
  std::vector<Parameter> parameters;
  /// Cheap: it loads no model. Throws if the settings do not go together.
  Work (*make)(const Settings&, const Context&, const InferenceClient&) = nullptr;

  [[nodiscard]] bool takes_frames() const { return !takes.empty() && takes.front() == Type::kFrames; }
};

/// An operator cannot work at all, which is no fault of the file.
class Unavailable : public Error {
 public:
  using Error::Error;
};

/// Something that is slow to fetch or load, and is made when it is first needed. Copies share it.
template <class Tool>
class Lazy {
 public:
  explicit Lazy(std::function<Tool()> make) : state_(std::make_shared<State>(std::move(make))) {}

  /// Throws Unavailable, now and ever after, if it cannot be made.
  const Tool& operator*() const {
    const Loading loading;
    const std::scoped_lock lock(state_->mutex);
    try {
      if (!state_->tool && !state_->failure) state_->tool.emplace(state_->make());
    } catch (const std::exception& error) {
      state_->failure = error.what();
    }
    if (state_->failure) throw Unavailable("{}", *state_->failure);
    return *state_->tool;
  }
  const Tool* operator->() const { return &**this; }

 private:
  struct State {
    explicit State(std::function<Tool()> maker) : make(std::move(maker)) {}
    std::function<Tool()> make;
    std::mutex mutex;
    std::optional<Tool> tool;
    std::optional<std::string> failure;
  };
  std::shared_ptr<State> state_;
};

/// The step's model, which must have this head, as a `Tool` that runs on one thread.
template <class Tool, class Options>
Lazy<Tool> lazy_model(const Settings& settings, inference::Head head, const Context& context,
                      const InferenceClient& client, const Options& options) {
  const inference::Model model = inference::find_model(settings.text("model"));
  require_head(model, head);
  return Lazy<Tool>([=] {
    pull_if_missing(model, context);
    return Tool(model, 1, client, options);
  });
}

// Parameters that several operators have, and what they stand for.
Parameter model_parameter(std::optional<std::string> usual);
Parameter precision_parameter();
Parameter side_parameter(std::vector<std::string> variants);
Parameter frames_parameter(int usual);
Parameter least_score_parameter(const char* name, double usual);
inference::RuntimeOptions runtime_in(const Settings& settings);
inference::PictureOptions picture_options_in(const Settings& settings);

}  // namespace saccade::operators
