// Runs the enhancer on made-up sequences: for forecast_bench.py, which reads its JSON, for training and for the demo.

#include <CLI/CLI.hpp>
#include <iostream>

#include "saccade/base/thread_budget.h"
#include "saccade/forecast/forecast_file.h"
#include "saccade/forecast/statistics.h"
#include "saccade/media/encoder.h"
#include "stent_trial.h"

namespace saccade::bench {
namespace {

struct Request {
  std::vector<uint32_t> seeds{1};
  int frames = 60;
  std::string backdrop, file;
};

int cores() { return std::min(usable_cpus(), 2); }

void train(const Request& request) {
  forecast::Forecaster forecaster;
  for (const uint32_t seed : request.seeds) {
    const Scene scene(seed, request.frames);
    Trial{}.run(scene, forecaster);
    if (seed % 4 == 1) Trial{{.cores = cores()}}.run(scene, forecaster);  // for what sharing costs
  }
  forecaster.train();
  write_file(request.file, forecast::forecast_text(forecaster));
}

/// Each scene under each mapping in turn, so that all meet the machine in the same mood.
void compare(const Request& request, bool paced) {
  using enum Trial::SecondJob;
  constexpr Seconds kPeriod = 1.0s / 60;
  forecast::Machine machine = forecast::Machine::detect();
  machine.bytes_per_second = forecast::measure_bandwidth(machine.last_cache, cores());
  std::map<std::string, forecast::Forecaster> forecasters;
  for (const uint32_t seed : request.seeds) {
    const Scene scene(seed, request.frames, seed % 3 == 0 ? request.backdrop : "");
    const auto run = [&](const char* name, const Trial& trial) {
      output::Json result =
          trial.run(scene, forecasters.try_emplace(name, enhance::built_in_forecaster()).first->second);
      result.update({{"trial", name}, {"seed", seed}, {"real", seed % 3 == 0 && !request.backdrop.empty()}});
      std::cout << output::json_line(result);
      return result;
    };
    run("one core", {});
    run("all cores", {{.cores = cores(), .machine = machine}});
    if (!paced) continue;
    const output::Json alone = run("static", {.period = kPeriod});
    std::vector<double> latencies;
    for (const output::Json& frame : alone["frames"]) latencies.push_back(frame["latency"]);
    // The dearest frame, but for the very rarest, which are the machine's doing.
    const Seconds worst(forecast::quantile(latencies, 0.995));
    const graph::ManagerOptions reserved{.cores = cores(), .delay = true, .budget = worst, .machine = machine};
    const graph::ManagerOptions managed{.cores = cores(), .fewest_cores = true, .delay = true, .machine = machine};
    run("worst case", {reserved, kPeriod});
    run("managed", {managed, kPeriod});
    run("worst case, with a second job", {reserved, kPeriod, kBetweenReservations});
    run("managed, with a second job", {managed, kPeriod, kOnFreeCores});
  }
}

/// The paper's conditions: 30 frames a second, a second job, and a deadline that the dearest frames miss on one core.
void hold_deadlines(const Request& request) {
  constexpr Seconds kPeriod = 1.0s / 30;
  constexpr double kShareInTime = 0.85;  // of the frames, on one core with nothing else to do
  forecast::Machine machine = forecast::Machine::detect();
  machine.bytes_per_second = forecast::measure_bandwidth(machine.last_cache, cores());
  forecast::Forecaster forecaster = enhance::built_in_forecaster();
  for (const uint32_t seed : request.seeds) {
    const Scene scene(seed, request.frames);
    const output::Json alone = Trial{.period = kPeriod, .plain_kernels = true}.run(scene, forecaster);
    std::vector<double> latencies;
    for (const output::Json& frame : alone["frames"]) latencies.push_back(frame["latency"]);
    const Seconds deadline(forecast::quantile(latencies, kShareInTime));
    for (const auto& [name, most, fewest] : {std::tuple("static, one core", 1, false),
                                             {"static, all cores", cores(), false},
                                             {"managed", cores(), true}}) {
      const graph::ManagerOptions manager{
          .cores = most, .fewest_cores = fewest, .delay = true, .budget = deadline, .machine = machine};
      output::Json result = Trial{manager, kPeriod, Trial::SecondJob::kOnFreeCores, true}.run(scene, forecaster);
      result.update({{"trial", name}, {"deadline", deadline.count()}});
      std::cout << output::json_line(result);
    }
  }
}

/// The paper's Fig. 6: the time of ridge detection, with its smoothing, by the size of its region.
void time_regions() {
  const Scene scene(1, 40);
  const enhance::EnhancerOptions options = scene.options();
  enhance::RegionImage smoothed(options.frame), ridges(options.frame);
  ThreadPool pool(1);
  for (int side = 128; side <= options.frame.width; side += 128) {
    output::Json row{{"side", side}};
    for (const int threads : {1, 2}) {
      std::vector<double> times;
      for (const Frame& frame : scene.frames) {
        const Seconds start = real_clock().now();
        graph::Stripes stripes(pool, threads, {}, {});
        smoothed.cover({.size = {side, side}});
        enhance::smooth(frame.planes[0], -1, options.geometry.blur(), options.kernels, stripes, smoothed);
        enhance::detect_ridges(smoothed, options.geometry, options.kernels, stripes, ridges);
        times.push_back((real_clock().now() - start).count());
      }
      row["seconds"].push_back(forecast::quantile(times, 0.5));
    }
    std::cout << output::json_line(row);
  }
}

/// Raw frames that keep the graph in one scenario, once it has found any markers.
void dump(const Request& request, bool markers, bool busy) {
  const testing::Phantom phantom({.seed = request.seeds[0],
                                  .markers = markers,
                                  .distractors = busy ? 8 : 0,
                                  .catheter = busy,
                                  .injection = {-10, busy ? 10'000 : 0}});
  AtomicFile file(request.file);
  for (int i = 0; i < request.frames; ++i) {
    const Frame frame = phantom.frame(i);
    file.write({reinterpret_cast<const char*>(frame.planes[0].data), sizeof(uint16_t) * frame.size.area()});
  }
  file.commit();
}

/// For cachegrind, which does not see the kernel fill a buffer. So each frame is new to the cache, as from a detector.
void replay(const Request& request) {
  constexpr Size kSize{1024, 1024};
  constexpr size_t kBuffers = 8;
  std::vector<Frame> ring(kBuffers);
  std::ranges::generate(ring, [&] { return frame_of(filled<uint16_t>(kSize)); });
  std::ifstream file(request.file, std::ios::binary);
  enhance::Enhancer enhancer(
      {kSize, enhance::MarkerGeometry::of({.pixel_mm = testing::PhantomOptions().field_mm / kSize.width}, kSize, 15)},
      [&, next = 0]() mutable -> std::optional<enhance::FrameItem> {
        Frame frame = ring[next % kBuffers];
        frame.index = next++;
        file.read(reinterpret_cast<char*>(const_cast<uint8_t*>(frame.planes[0].data)), sizeof(uint16_t) * kSize.area());
        return file && next <= request.frames ? std::optional(enhance::FrameItem{frame}) : std::nullopt;
      });
  forecast::Forecaster forecaster = enhance::built_in_forecaster();
  const auto receive = [](const enhance::FrameItem& item, const graph::ItemCost& cost) {
    std::vector<forecast::Footprint> footprints(cost.steps.size());
    std::ranges::transform(cost.steps, footprints.begin(), &graph::StepCost::footprint);
    double bytes = 0;
    for (const forecast::Traffic& step : forecast::traffic_of(footprints, forecast::Machine().last_cache))
      bytes += step.fetched();
    std::cout << output::json_line(
        {{"bytes", bytes}, {"region", item.in_region}, {"ridges", item.ridged}, {"registered", item.registered}});
  };
  enhancer.graph().run(forecaster, {}, {.receive = receive});
}

void write_video(const Request& request) {
  const Scene scene(request.seeds[0], request.frames, request.backdrop);
  media::VideoWriter writer(request.file, scene.frames[0].size, 1s / scene.frames[0].duration,
                            media::Footage{.exact_grey = true});
  for (const Frame& frame : scene.frames) {
    writer.write(Image<uint16_t>(plane_view<uint16_t>(frame.planes[0])), frame.time, frame.duration);
  }
  writer.finish();
}

}  // namespace
}  // namespace saccade::bench

int main(int argc, char** argv) try {
  using namespace saccade::bench;
  CLI::App app;
  Request request;
  bool paced = false, markers = false, busy = false;
  app.require_subcommand(1)->fallthrough();
  app.add_option("--seeds", request.seeds);
  app.add_option("--frames", request.frames);
  app.add_option("--backdrop", request.backdrop);
  app.add_option("--file", request.file);
  app.add_flag("--paced", paced);
  app.add_flag("--markers", markers);
  app.add_flag("--busy", busy);
  app.add_subcommand("train")->callback([&] { train(request); });
  app.add_subcommand("compare")->callback([&] { compare(request, paced); });
  app.add_subcommand("deadlines")->callback([&] { hold_deadlines(request); });
  app.add_subcommand("regions")->callback(time_regions);
  app.add_subcommand("dump")->callback([&] { dump(request, markers, busy); });
  app.add_subcommand("replay")->callback([&] { replay(request); });
  app.add_subcommand("video")->callback([&] { write_video(request); });
  CLI11_PARSE(app, argc, argv);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
