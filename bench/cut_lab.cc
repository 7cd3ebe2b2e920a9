// Counts a video with the detector's work sent through the codings that a helper gets, all in this process.
//   cut_lab VIDEO LINE CLASSES whole|exit|pictures|coarse|features
#include <iostream>

#include "saccade/counting/count.h"
#include "saccade/fleet/detection_task.h"
#include "saccade/inference/detector_choice.h"
#include "saccade/output/json.h"

namespace saccade {
namespace {

class Loopback final : public inference::Overflow {
 public:
  explicit Loopback(std::optional<fleet::Coding> coding) : coding_(coding) {}

  std::future<inference::InferenceResult> submit(const inference::InferenceRequest& request,
                                                 RunHere run_here) override {
    pixels += request.input->shape[2] * request.input->shape[3];
    const Seconds start = thread_cpu_time();
    if (!coding_) {
      auto result = run_here();
      here += thread_cpu_time() - start;
      return result;
    }
    const auto task = fleet::DetectionTask::of(request, *coding_, pool_);
    const Seconds sent = thread_cpu_time();
    std::promise<inference::InferenceResult> result;
    result.set_value(task.result(task.payload.empty() ? "" : fleet::carry_out(task.payload, pool_)));
    here += sent - start;
    there += thread_cpu_time() - sent;
    bytes += task.payload.size();
    return result.get_future();
  }

  int64_t pixels = 0;
  size_t bytes = 0;
  Seconds here{}, there{};

 private:
  std::optional<fleet::Coding> coding_;
  inference::ModelPool pool_;
};

output::Json count_through(const std::string& video, const std::string& line, const std::string& classes,
                           const std::string& route) {
  using enum fleet::Coding;
  const std::map<std::string, std::optional<fleet::Coding>> codings{
      {"whole", {}}, {"exit", {}}, {"pictures", kPicture}, {"coarse", kCoarsePicture}, {"features", kFeatures}};
  const auto loopback = std::make_shared<Loopback>(codings.at(route));
  const inference::DetectorOptions detecting{
      .classes = {classes},
      .runtime = {.early_exit = route == "exit"},
      .inference = inference::InferenceClient(std::make_shared<inference::InferenceService>(), nullptr, loopback)};
  const auto detector = inference::DetectorChoice::of({}, detecting.classes).load(detecting, {});
  counting::CountOptions options{.site = events::parse_site({{line}})};
  options.video.policy = sampling::Policy::standard(sampling::Task::kCount);
  media::VideoReader reader(video);
  const counting::CountResult result = counting::count(reader, *detector, options);
  const auto& [forward, backward] = result.tally.totals().lines.front();
  return {{"forward", events::total(forward)},
          {"backward", events::total(backward)},
          {"gflops", result.run.gflops},
          {"pixels", loopback->pixels},
          {"bytes", loopback->bytes},
          {"here_seconds", loopback->here.count()},
          {"there_seconds", loopback->there.count()},
          {"duration", result.run.read.duration.count()}};
}

}  // namespace
}  // namespace saccade

int main(int count, char** words) try {
  if (count != 5) throw std::invalid_argument("usage: cut_lab VIDEO LINE CLASSES whole|exit|pictures|coarse|features");
  std::cout << saccade::count_through(words[1], words[2], words[3], words[4]) << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
