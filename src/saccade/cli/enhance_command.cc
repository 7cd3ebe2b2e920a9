#include "saccade/base/error.h"
#include "saccade/base/text.h"
#include "saccade/cli/console.h"
#include "saccade/cli/inputs.h"
#include "saccade/cli/outputs.h"
#include "saccade/enhance/enhance_report.h"
#include "saccade/enhance/picture_files.h"
#include "saccade/forecast/forecast_file.h"
#include "saccade/media/dicom_series.h"

namespace saccade::cli {
namespace {

/// A positive number, with or without `unit` after it.
std::optional<double> quantity(const std::string& text, std::string_view unit) {
  std::string typed = lower(trim(text));
  if (typed.ends_with(unit)) typed.resize(typed.size() - unit.size());
  const std::optional<double> value = to_number(typed);
  return value >= 1e-3 && value <= 1e4 ? value : std::nullopt;
}

std::optional<enhance::Length> marker_length(const std::string& text) {
  if (text.empty()) return std::nullopt;
  if (const auto millimetres = quantity(text, "mm")) return enhance::Length{*millimetres};
  if (const auto pixels = quantity(text, "px")) return enhance::Length{*pixels, true};
  throw UsageError("{} is not a length such as 18mm or 100px", quote(text));
}

std::optional<double> required_quantity(const std::string& text, std::string_view unit, const char* example) {
  if (text.empty()) return std::nullopt;
  if (const auto value = quantity(text, unit)) return value;
  throw UsageError("{} is not a number such as {}{}", quote(text), example, unit);
}

std::optional<std::array<UnitPoint, 2>> marker_places(const std::string& text) {
  if (text.empty()) return std::nullopt;
  std::vector<double> shares;
  for (const std::string_view part : split(text, ",")) shares.push_back(to_number(part).value_or(-1));
  if (shares.size() != 4 || std::ranges::min(shares) < 0 || std::ranges::max(shares) > 1)
    throw UsageError("--markers: {} is not four numbers from 0 to 1, such as 0.4,0.45,0.6,0.55", quote(text));
  return std::array{UnitPoint{shares[0], shares[1]}, UnitPoint{shares[2], shares[3]}};
}

enhance::EnhanceOptions enhance_options(const EnhanceArguments& arguments) {
  enhance::EnhanceOptions options;
  options.range = parse_range(arguments.start, arguments.end);
  options.sizes.pixel_mm = required_quantity(arguments.pixel_size, "mm", "0.18");
  options.sizes.marker_distance = marker_length(arguments.marker_distance);
  options.sizes.marker_diameter = marker_length(arguments.marker_size);
  if (arguments.polarity != "auto") options.bright_metal = arguments.polarity == "bright";
  options.strict = !arguments.no_checks;
  options.given_markers = marker_places(arguments.markers);
  options.side = arguments.size;
  if (arguments.window) options.memory = *arguments.window;
  const int threads = all_threads_for(arguments.input);
  options.reading = reader_options(arguments.input, arguments.live ? 1 : ThreadBudget::in_turn(threads).decoding);
  if (const auto budget = required_quantity(arguments.budget, "ms", "8")) options.budget = *budget * 1ms;
  options.live = arguments.live || options.budget;
  options.pictures.assign(arguments.pictures.begin(), arguments.pictures.end());
  if (options.pictures.empty()) options.pictures.emplace_back("enhanced.png");
  std::ranges::for_each(options.pictures, enhance::PictureFiles::check_name);
  return options;
}

void claim_enhance_outputs(const EnhanceArguments& arguments, const std::vector<Path>& pictures) {
  using enum FileKind;
  add_inputs({arguments.input.video});
  if (std::error_code is_a_url; std::filesystem::is_directory(arguments.input.video, is_a_url)) {
    const std::vector<Path> frames = media::DicomSeries::in(arguments.input.video).files;
    add_inputs({frames.begin(), frames.end()});
  }
  // Saving to the forecast that is read is the way to bring it up to date.
  if (!same_file(arguments.forecast, arguments.save_forecast)) add_inputs({arguments.forecast});
  const auto naming = arguments.pictures.empty() ? Output::Naming::kSaccade : Output::Naming::kUser;
  for (const Path& picture : pictures) {
    const std::string ending = lower(picture.extension().string());
    claim_output(picture, ending == ".png" ? kPicture : ending == ".dcm" ? kDicom : kVideo, naming);
  }
  claim_output(arguments.report, kMarkup);
  claim_output(arguments.save_forecast, kForecast);
}

}  // namespace

void enhance(const EnhanceArguments& arguments, bool json) {
  enhance::EnhanceOptions options = enhance_options(arguments);
  claim_enhance_outputs(arguments, options.pictures);
  forecast::Forecaster forecaster =
      arguments.forecast.empty() ? enhance::built_in_forecaster() : forecast::read_forecast(arguments.forecast);
  std::optional<AtomicFile> page, saved;
  if (!arguments.report.empty()) page.emplace(arguments.report);
  if (!arguments.save_forecast.empty()) saved.emplace(arguments.save_forecast);

  ProgressBar bar;
  const Context context = bar.context(all_threads_for(arguments.input));
  const enhance::Enhancement result = enhance::enhance(arguments.input.video, options, forecaster, context);
  if (page) {
    page->write(enhance::enhancement_page(result, forecaster));
    page->commit();
  }
  if (saved) {
    forecaster.train();
    saved->write(forecast::forecast_text(forecaster));
    saved->commit();
  }
  const bool found = result.integrated_frames() > 0;
  std::vector<std::string> written{arguments.report, arguments.save_forecast};
  if (found) written.insert(written.begin(), options.pictures.begin(), options.pictures.end());
  const std::string wrote = wrote_text(written);
  print({enhance::enhancement_json(result), enhance::enhancement_summary(result) + wrote + enhance::kNotMedical + "\n",
         result.warnings},
        json);
  if (!found) throw Error("{}", enhance::why_no_markers(result));
}

}  // namespace saccade::cli
