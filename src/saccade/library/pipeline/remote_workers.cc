#include "saccade/library/pipeline/remote_workers.h"

#include "saccade/library/operators/catalogue.h"
#include "saccade/library/pipeline/runner.h"
#include "saccade/library/pipeline/stored_results.h"

namespace saccade::pipeline {
namespace {

enum class ReplyKind : char { kValue = 'V', kFailure = 'F', kUnavailable = 'U' };

class RemoteTask {
 public:
  RemoteTask(const std::string& bytes, Runner& runner) : json_(output::Json::from_msgpack(bytes)), runner_(runner) {}

  std::shared_ptr<const operators::Value> result() { return value_of(json_.at("step")); }

 private:
  std::shared_ptr<const operators::Value> value_of(size_t index) {
    std::shared_ptr<const operators::Value>& value = values_[index];
    if (value) return value;
    const output::Json& written = json_.at("steps").at(std::to_string(index));
    const operators::Kind* kind = operators::find_kind(written.at("kind").get<std::string>());
    if (kind == nullptr || kind->version != written.at("version"))
      throw operators::Unavailable("its workers are of another release");
    if (written.contains("value")) return value = unpacked(written.at("value"), kind->gives);
    operators::Input input{json_.at("file").get<std::string>()};
    for (const size_t earlier : written.at("inputs")) {
      if (earlier >= index || !input.values.emplace_back(value_of(earlier))) throw Error("the task is damaged");
    }
    const PlanStep step{.kind = kind,
                        .settings = {written.at("settings").get<std::map<std::string, std::vector<std::string>>>()},
                        .signature = written.at("signature")};
    return value = std::make_shared<const operators::Value>(runner_.work_of(step)(input));
  }

  output::Json json_;
  Runner& runner_;
  std::map<size_t, std::shared_ptr<const operators::Value>> values_;
};

}  // namespace

std::string encode_task(const Plan& plan, const Item& item, size_t step, const Path& file) {
  output::Json json{{"step", step}, {"file", file.native()}};
  for (const size_t index : plan.lineage(step)) {
    const PlanStep& each = plan.steps[index];
    output::Json& written = json["steps"][std::to_string(index)] = {
        {"kind", each.kind->name},
        {"version", each.kind->version},
        {"signature", each.signature},
        {"inputs", each.inputs},
        {"settings", std::map<std::string, std::vector<std::string>>(each.settings)}};
    if (const auto& value = item.outcomes[index].value; value && each.kind->gives != operators::Type::kFrames)
      written["value"] = packed(*value);
  }
  std::string bytes;
  output::Json::to_msgpack(json, bytes);
  return bytes;
}

std::string run_task(const std::string& task, Runner& runner) try {
  return static_cast<char>(ReplyKind::kValue) + packed(*RemoteTask(task, runner).result());
} catch (const operators::Unavailable& error) {
  return static_cast<char>(ReplyKind::kUnavailable) + std::string(error.what());
} catch (const std::exception& error) {
  return static_cast<char>(ReplyKind::kFailure) + std::string(error.what());
}

operators::Value value_in_reply(const std::string& reply, operators::Type type) {
  const std::string rest = reply.substr(std::min<size_t>(reply.size(), 1));
  if (reply.starts_with(static_cast<char>(ReplyKind::kUnavailable))) throw operators::Unavailable("{}", rest);
  if (reply.starts_with(static_cast<char>(ReplyKind::kFailure))) throw Error("{}", rest);
  const std::shared_ptr<const operators::Value> value = unpacked(rest, type);
  if (!value) throw Error("a worker's reply is damaged");
  return *value;
}

}  // namespace saccade::pipeline
