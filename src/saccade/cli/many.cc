#include "saccade/cli/many.h"

#include <mutex>

#include "saccade/base/error.h"
#include "saccade/base/parallel.h"
#include "saccade/base/text.h"
#include "saccade/cli/outputs.h"

namespace saccade::cli {
namespace {

constexpr std::string_view kNameMark = "{name}";

}  // namespace

OutputNames::OutputNames(const std::vector<std::string>& videos) {
  for (const std::string& video : videos) stems_.insert(Path(without_secrets(video)).stem());
}

std::string OutputNames::name_of(const std::string& video) const {
  const Path file = without_secrets(video);
  const std::string folder = file.parent_path().filename();
  const bool namesake = stems_.count(file.stem()) > 1 && !folder.empty() && !folder.starts_with('.');
  return (namesake ? folder + "-" : "") + file.stem().string();
}

bool OutputNames::fill(std::string& output, const std::string& video) const {
  if (output.find(kNameMark) == std::string::npos) return false;
  const std::string name = name_of(video);
  for (size_t at = output.find(kNameMark); at != std::string::npos; at = output.find(kNameMark, at + name.size()))
    output.replace(at, kNameMark.size(), name);
  return true;
}

void OutputNames::claim(std::string& output, const std::string& video, FileKind kind) const {
  const bool made = fill(output, video);
  claim_output(output, kind, made ? Output::Naming::kSaccade : Output::Naming::kUser);
}

void run_many(const std::vector<std::string>& videos, int at_once, const std::function<Result(size_t)>& work,
              const char* doing, const char* done, bool json) {
  ProgressBar bar;
  std::mutex bar_mutex;
  size_t finished = 0;
  const std::vector<Result> results = in_parallel(videos.size(), at_once, [&](size_t i) -> Result {
    Result result;
    try {
      result = work(i);
    } catch (const UsageError&) {
      throw;
    } catch (const std::exception& error) {
      result = {{{"video", without_secrets(videos[i])}, {"error", error.what()}}, "", {error.what()}};
    }
    const std::scoped_lock lock(bar_mutex);
    ++finished;
    bar.show({doing, 1.0 * finished / videos.size(), std::format("{} of {}", finished, videos.size())});
    return result;
  });
  bar.clear();

  Result all{{{"videos", output::Json::array()}}};
  size_t failed = 0;
  for (const Result& result : results) {
    const std::string video = result.json.at("video");
    all.json["videos"].push_back(result.json);
    all.json["videos"].back()["warnings"] = result.warnings;
    all.summary += (all.summary.empty() || result.summary.empty() ? "" : "\n") + result.summary;
    for (const std::string& warning : result.warnings)
      all.warnings.push_back(warning.starts_with(video) ? warning : video + ": " + warning);
    failed += result.json.contains("error") ? 1 : 0;
  }
  print(std::move(all), json);
  if (failed > 0) throw Error("{} of {} videos could not be {}", failed, videos.size(), done);
}

}  // namespace saccade::cli
