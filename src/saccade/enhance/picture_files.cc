#include "saccade/enhance/picture_files.h"

#include "saccade/base/error.h"
#include "saccade/base/text.h"

namespace saccade::enhance {
namespace {

bool ends_in(const Path& path, std::string_view ending) { return lower(path.extension().string()) == ending; }
bool is_still(const Path& path) { return ends_in(path, ".png") || ends_in(path, ".dcm"); }

}  // namespace

void PictureFiles::check_name(const Path& path) {
  if (!is_still(path) && !ends_in(path, ".mp4") && !ends_in(path, ".mkv"))
    throw UsageError("{}: the name must end in .png, .dcm, .mp4 or .mkv", path.string());
}

PictureFiles::PictureFiles(const std::vector<Path>& paths, int side, double rate) {
  for (const Path& path : paths) {
    if (is_still(path)) {
      stills_.push_back(std::make_unique<AtomicFile>(path));
    } else {
      videos_.push_back(std::make_unique<media::VideoWriter>(path, Size{side, side}, rate,
                                                             media::Footage{.exact_grey = ends_in(path, ".mkv")}));
    }
  }
}

void PictureFiles::add(const Image<uint16_t>& picture, const Frame& frame) {
  start_ = start_.value_or(frame.time);
  for (const auto& video : videos_) video->write(picture, frame.time - *start_, frame.duration);
}

void PictureFiles::finish(const Image<uint16_t>& picture, const media::DicomReader* source, int64_t integrated_frames) {
  for (const auto& file : stills_) {
    if (ends_in(file->name(), ".png")) {
      file->write(media::png_of(picture));
      file->commit();
      continue;
    }
    const std::string method =
        std::format("Mean of {} frames aligned on two balloon markers, zoomed, with the background removed. {}",
                    integrated_frames, kNotMedical);
    media::write_dicom(*file, picture, {source, "Stent enhancement, not for diagnosis", method});
  }
  for (const auto& video : videos_) video->finish();
}

}  // namespace saccade::enhance
