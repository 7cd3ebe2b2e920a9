#include "saccade/enhance/enhance_report.h"

#include "saccade/base/printable.h"
#include "saccade/enhance/picture_files.h"
#include "saccade/forecast/statistics.h"
#include "saccade/image/pixel_frame.h"
#include "saccade/output/canvas.h"
#include "saccade/output/chart.h"
#include "saccade/output/html.h"
#include "saccade/output/table.h"

namespace saccade::enhance {
namespace {

using output::Json;
using output::rounded;
using Entry = CostLog::Entry;

double usual_distance(const Enhancement& result) {
  std::vector<double> distances(result.observations.size());
  std::ranges::transform(result.observations, distances.begin(),
                         [](const MarkerObservation& seen) { return length(seen.second - seen.first); });
  return forecast::quantile(distances, 0.5);
}

Json latency_json(const std::vector<double>& milliseconds) {
  return {{"mean", rounded(forecast::mean(milliseconds), 2)},
          {"p99", rounded(forecast::quantile(milliseconds, 0.99), 2)}};
}

std::string mean_text(Seconds sum, int64_t runs) { return std::format("{:.3f}", sum / runs / 1ms); }

std::string steps_table(const CostLog& costs, const forecast::Forecaster& forecaster) {
  std::vector<output::Row> rows{{"Step", "Runs", "Actual ms", "Forecast ms", "Model", "States"}};
  for (const auto& [name, total] : costs.steps) {
    const forecast::CostModel::Fit& fit = forecaster.steps.at(name).cost.fit();
    rows.push_back({name, std::to_string(total.runs), mean_text(total.cpu.actual, total.runs),
                    mean_text(total.cpu.forecast, total.runs),
                    std::string(forecast::CostModel::kKindNames[static_cast<size_t>(fit.kind)]),
                    std::to_string(fit.chain.states())});
  }
  return output::text_table(rows);
}

std::string scenarios_table(const Enhancement& result) {
  std::vector<output::Row> rows{{"Scenario", "Frames", "CPU ms", "Largest step MB", "L2 between", "L2 within",
                                 "Memory between", "Memory within"}};
  for (const auto& [name, scenario] : result.costs.scenarios) {
    output::Row& row = rows.emplace_back(
        output::Row{name, std::to_string(scenario.runs), mean_text(scenario.cpu.actual, scenario.runs), ""});
    for (const forecast::Cache& cache : {result.machine.core_cache, result.machine.last_cache}) {
      forecast::Traffic sum;
      for (const forecast::Traffic& step : forecast::traffic_of(scenario.footprints, cache))
        sum = {sum.between + step.between, sum.within + step.within, std::max(sum.touched, step.touched)};
      row[3] = std::format("{:.1f}", sum.touched / 1e6);
      for (const double bytes : {sum.between, sum.within})
        row.push_back(std::format("{:.0f}", bytes * result.video.header_rate / 1e6));
    }
  }
  return output::text_table(rows);
}

std::string jpeg_for_page(const Image<uint16_t>& picture) {
  std::vector<uint32_t> pixels(picture.size());
  std::ranges::transform(pixels_of(picture), pixels.begin(),
                         [](uint16_t grey) { return 0xFF000000 | (grey >> 8) * 0x010101; });
  return media::fine_jpeg_of(pixels, size_of(picture));
}

/// The frame, stretched over the levels that it uses.
Frame shown_in_grey(const Frame& frame) {
  const Image<float> levels = plane_view<uint16_t>(frame.planes[0]).cast<float>();
  std::vector<double> all(levels.data(), levels.data() + levels.size());
  const double black = forecast::quantile(all, 0.001), white = forecast::quantile(all, 0.999);
  const Image<uint32_t> grey =
      ((levels - black) * (255 / std::max(white - black, 1.0))).max(0).min(255).cast<uint32_t>() * 0x010101U;
  return image::frame_of_pixels(pixels_of(grey), frame.size);
}

void add_candidates(output::HtmlPage& page, const Enhancement& result) {
  constexpr size_t kMostShown = 20;
  const Frame& frame = result.candidates.frame;
  std::vector<Blob> blobs = result.candidates.blobs;
  std::ranges::stable_sort(blobs, std::greater(), &Blob::strength);
  blobs.resize(std::min(blobs.size(), kMostShown));
  output::Canvas canvas(fit_within(frame.size, {1024, 1024}));
  canvas.show(shown_in_grey(frame));
  const double zoom = 1.0 * canvas.size().width / frame.size.width, side = 3 * zoom * result.geometry.ring();
  const TrackerOptions limits;
  std::vector<output::Row> rows{{"Spot", "Place", "Why it was no marker"}};
  for (const Blob& blob : blobs) {
    const Point centre = blob.centre + Point{0.5, 0.5};
    const Box box = Box::around(centre * zoom, side, side);
    const std::string number = std::to_string(rows.size());
    canvas.outline(output::corners_of(box), output::palette(0), 1.5);
    canvas.label(number, {box.left, box.top}, {0, 1}, output::palette(0));
    rows.push_back({number, std::format("{:.3f},{:.3f}", centre.x / frame.size.width, centre.y / frame.size.height),
                    blob.strength < limits.min_strength     ? "it is faint"
                    : blob.isolation < limits.min_isolation ? "it is part of something larger"
                                                            : "no like spot moves with it on a wire"});
  }
  page.add_picture(media::fine_jpeg_of(canvas.pixels(), canvas.size()), "A frame, with the spots that were rejected");
  page.add_preformatted(output::text_table(rows));
  page.add_paragraph(
      std::format("If two of these are the markers, give their places: --start {:.3f} --markers X1,Y1,X2,Y2",
                  std::max(0.0, frame.time.count() - 0.001)));
}

}  // namespace

Json enhancement_json(const Enhancement& result) {
  const Size size = result.video.size;
  Json markers = Json::array();
  for (const auto& [frame, time, first, second, wire, integrated] : result.observations) {
    const auto unit = [&](Point point) {
      return Json{rounded((point.x + 0.5) / size.width, 5), rounded((point.y + 0.5) / size.height, 5)};
    };
    markers.push_back({{"frame", frame},
                       {"time", rounded(time)},
                       {"first", unit(first)},
                       {"second", unit(second)},
                       {"integrated", integrated}});
  }
  Json json{{"video", result.video.name},
            {"width", size.width},
            {"height", size.height},
            {"frames", result.frames()},
            {"marker_frames", result.observations.size()},
            {"integrated_frames", result.integrated_frames()},
            {"polarity", result.bright_metal ? "bright" : "dark"},
            {"pixel_mm", result.sizes.pixel_mm ? Json(rounded(*result.sizes.pixel_mm, 5)) : Json()},
            {"marker_distance_px", markers.empty() ? Json() : Json(rounded(usual_distance(result), 1))},
            {"forecast_accuracy", rounded(result.costs.accuracy(), 3)},
            {"latency_ms", latency_json(result.costs.milliseconds(&Entry::latency))}};
  if (result.live) {
    json["budget_ms"] = rounded(result.costs.budget / 1ms, 2);
    json["output_latency_ms"] = latency_json(result.costs.milliseconds(&Entry::delayed_latency));
  }
  json["markers"] = std::move(markers);
  json["notice"] = kNotMedical;
  return json;
}

std::string enhancement_summary(const Enhancement& result) {
  std::string text = std::format("{}: {}x{}, {} frame{}\n", printable_line(result.video.name), result.video.size.width,
                                 result.video.size.height, result.frames(), result.frames() == 1 ? "" : "s");
  if (result.integrated_frames() > 0) {
    const double distance = usual_distance(result);
    const bool calibrated = result.sizes.pixel_mm && result.sizes.at_patient;
    text += std::format("Found two {} markers {:.0f} pixels{} apart in {} frames, and integrated {}\n",
                        result.bright_metal ? "bright" : "dark", distance,
                        calibrated ? std::format(" ({:.1f} mm)", distance * *result.sizes.pixel_mm) : "",
                        result.observations.size(), result.integrated_frames());
  }
  if (result.live) {
    const std::vector<double> latencies = result.costs.milliseconds(&Entry::delayed_latency);
    text += std::format(
        "Output latency {:.1f} ms on average, and under {:.1f} ms for 99% of frames; the budget is {:.1f} ms\n",
        forecast::mean(latencies), forecast::quantile(latencies, 0.99), result.costs.budget / 1ms);
  }
  return text;
}

std::string why_no_markers(const Enhancement& result) {
  const std::string finding = result.video.name + ": no balloon markers were found, so there is no picture. " +
                              (result.live ? "Live, only one --polarity is tried. " : "");
  if (const int needed = TrackerOptions().frames_to_confirm; result.frames() < needed)
    return finding + std::format("It takes at least {} frames", needed);
  if (result.markers_given)
    return finding + "No two spots stay near the given places; check them, --start and --marker-size";
  if (result.diagnostics.near_miss)
    return finding +
           "Two like spots stand still, or have no guide wire between them; if they are the markers, give --no-checks";
  return finding + std::format(
                       "They were sought {:.0f} pixels wide and {:.0f} to {:.0f} apart; if yours differ, give "
                       "--marker-size, --marker-distance or --pixel-size. --report shows the spots that were rejected",
                       result.geometry.diameter, result.geometry.nearest, result.geometry.farthest);
}

std::string enhancement_page(const Enhancement& result, const forecast::Forecaster& forecaster) {
  output::HtmlPage page(result.video.name);
  page.add_warning(kNotMedical);
  if (result.integrated_frames() == 0) page.add_warning(why_no_markers(result));
  for (const std::string& warning : result.warnings) page.add_warning(warning);
  page.add_preformatted(enhancement_summary(result));
  if (result.integrated_frames() > 0) page.add_picture(jpeg_for_page(result.picture), "The enhanced stent");
  if (result.integrated_frames() == 0) add_candidates(page, result);

  constexpr size_t kMostPoints = 1200;
  const std::vector<Entry>& frames = result.costs.frames;
  const size_t every = frames.size() / kMostPoints + 1;
  const auto series = [&](std::string name, const auto& value) {
    output::Series one{std::move(name)};
    for (size_t i = 0; i < frames.size(); i += every) one.values.push_back(value(frames[i]));
    return one;
  };
  const Seconds step = 1s / result.video.header_rate;
  const auto add = [&](const std::string& title, const std::vector<output::Series>& lines) {
    page.add_figure(title, output::step_chart(lines, every * step, frames.size() * step));
  };
  add(std::format("CPU time of each frame, in milliseconds; forecasts were {:.1f}% accurate",
                  100 * result.costs.accuracy()),
      {series("actual", [](const Entry& frame) { return frame.cpu.actual / 1ms; }),
       series("forecast before the frame", [](const Entry& frame) { return frame.cpu.forecast / 1ms; })});
  if (result.live) {
    add("Latency, in milliseconds",
        {series("when ready", [](const Entry& frame) { return frame.latency / 1ms; }),
         series("at the output", [](const Entry& frame) { return frame.delayed_latency / 1ms; })});
    add("Cores", {series("most in use", [](const Entry& frame) { return frame.threads; })});
  }
  page.add_figure("Steps", "");
  page.add_preformatted(steps_table(result.costs, forecaster));
  page.add_figure("Memory traffic", "");
  page.add_paragraph(std::format(
      "Modelled, in MB/s at {:.3g} frames a second, for this machine's caches of {:.1f} and {:.1f} MB: what passes "
      "between steps, and what a step must fetch again within itself.",
      result.video.header_rate, result.machine.core_cache.bytes / 1e6, result.machine.last_cache.bytes / 1e6));
  page.add_preformatted(scenarios_table(result));
  return page.text();
}

}  // namespace saccade::enhance
