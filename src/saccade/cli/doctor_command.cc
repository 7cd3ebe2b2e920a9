#include <unistd.h>

#include "saccade/base/error.h"
#include "saccade/base/text.h"
#include "saccade/cli/console.h"
#include "saccade/cli/inputs.h"
#include "saccade/cli/library_text.h"
#include "saccade/image/histogram.h"
#include "saccade/image/instructions.h"
#include "saccade/image/layers.h"
#include "saccade/inference/runtime_trial.h"
#include "saccade/library/signs/text_reader.h"
#include "saccade/media/codecs.h"
#include "saccade/output/table.h"
#include "saccade/version.h"

namespace saccade::cli {
namespace {

/// Each finding is a row of the table, and a value in the JSON.
class Examination {
 public:
  Examination() {
    note({"version"}, "Saccade", std::string(version()));
    examine_cpu();
    examine_runtimes();
    examine_codecs();
    examine_devices();
    examine_models();
    result_.summary = output::text_table(rows_) + (result_.warnings.empty() ? "All is well.\n" : "");
  }

  [[nodiscard]] const Result& result() const { return result_; }

 private:
  void note(const std::vector<std::string>& keys, const std::string& title, const output::Json& value) {
    result_.json[output::Json::json_pointer("/" + join(keys, "/"))] = value;
    const std::string text = value.is_array()     ? join(value, ", ")
                             : value.is_boolean() ? (value ? "yes" : "no")
                             : value.is_string()  ? value.get<std::string>()
                             : value.is_null()    ? ""
                                                  : value.dump();
    rows_.push_back({title, text.empty() ? "none" : printable(text)});
  }

  /// Null if it throws. Then that is a warning, unless it is `optional`.
  output::Json attempt(bool optional, const std::function<std::string()>& trial) try {
    return trial();
  } catch (const std::exception& error) {
    if (!optional) result_.warnings.emplace_back(error.what());
    return nullptr;
  }

  void examine_cpu() {
    note({"cpu", "cpus"}, "CPUs", usable_cpus());
    note({"cpu", "cores"}, "Cores", usable_cores());
    note({"cpu", "vectors"}, "Vector instructions", image::vector_instructions());
  }

  void examine_runtimes() {
    using enum inference::RuntimeOptions::Kind;
    const auto layers = image::best_layers();
    note({"runtimes", "native"}, "Native runtime",
         layers ? output::Json(std::string("native ") + layers->precision) : nullptr);
    note({"runtimes", "openvino"}, "OpenVINO", attempt(false, [] { return inference::try_runtime(kOpenVino); }));
    note({"runtimes", "onnxruntime"}, "ONNX Runtime",
         attempt(false, [] { return inference::try_runtime(kOnnxRuntime); }));
    note({"runtimes", "cuda"}, "CUDA, for models", attempt(true, [] { return inference::try_runtime(kCuda); }));
    note({"runtimes", "tesseract"}, "Tesseract", attempt(false, [] { return signs::TextReader({}).version(); }));
  }

  void examine_codecs() {
    std::vector<std::string> present, missing;
    for (const char* codec :
         {"h264", "hevc", "av1", "vp9", "vp8", "mpeg4", "mpeg2video", "prores", "mjpeg", "png", "webp", "gif"})
      (media::can_decode(codec) ? present : missing).emplace_back(codec);
    note({"ffmpeg"}, "FFmpeg", media::ffmpeg_version());
    note({"decoders"}, "Decoders", present);
    note({"writes_h264"}, "Writes H.264", media::can_write_h264());
    if (!missing.empty()) result_.warnings.push_back("this FFmpeg cannot decode " + join(missing, ", "));
    if (!media::can_write_h264()) result_.warnings.emplace_back("--annotate and --clips need an H.264 encoder");
  }

  void examine_devices() {
    std::vector<std::string> cameras;
    for (const auto& entry : std::filesystem::directory_iterator("/dev")) {
      const Path& device = entry.path();
      if (!device.filename().string().starts_with("video")) continue;
      cameras.push_back(device);
      if (access(device.c_str(), R_OK | W_OK) != 0)
        result_.warnings.push_back(device.string() + ": you may not use it; join the group 'video'");
    }
    std::ranges::sort(cameras);
    note({"devices", "hardware_decoders"}, "Hardware decoders, for --hwaccel", media::hardware_decoders());
    note({"devices", "cuda"}, "A CUDA GPU, for shots", image::cuda_histogram_kernels().has_value());
    note({"devices", "cameras"}, "Local cameras", cameras);
  }

  void examine_models() {
    std::vector<std::string> installed;
    for (const inference::Model& model : inference::list_models(result_.warnings)) {
      if (model.installed()) installed.push_back(model.manifest.name);
    }
    Path there = absolute(cache_folder());
    note({"cache"}, "Cache", there.string());
    note({"models"}, "Installed models", installed);
    while (access(there.c_str(), F_OK) != 0) there = there.parent_path();
    if (access(there.c_str(), W_OK) != 0)
      result_.warnings.push_back(there.string() + ": models cannot be saved there; set XDG_CACHE_HOME");
  }

  Result result_;
  std::vector<output::Row> rows_;
};

}  // namespace

void doctor(bool json) { print(Examination().result(), json); }

}  // namespace saccade::cli
