#include "saccade/media/dicom_reader.h"

#include <dcmtk/dcmdata/dccodec.h>
#include <dcmtk/dcmdata/dcdeftag.h>
#include <dcmtk/dcmdata/dcfcache.h>
#include <dcmtk/dcmdata/dcpixel.h>
#include <dcmtk/dcmdata/dcpixseq.h>
#include <dcmtk/dcmdata/dcpxitem.h>
#include <dcmtk/dcmimage/diregist.h>
#include <dcmtk/dcmimgle/dcmimage.h>

#include "saccade/base/error.h"
#include "saccade/base/temporary_folder.h"
#include "saccade/base/text.h"
#include "saccade/image/image_ops.h"
#include "saccade/image/pixel_frame.h"
#include "saccade/media/dicom_file.h"
#include "saccade/media/jpeg2000.h"
#include "saccade/media/video_reader.h"

namespace saccade::media {
namespace {

constexpr Seconds kUsualFrameTime = 1.0s / 15;
constexpr int64_t kMostFailuresInARow = 32;

/// Enhanced images keep theirs in sequences.
std::optional<double> positive_number(DcmItem& item, const DcmTagKey& tag, unsigned long position = 0) {
  OFString text;
  item.findAndGetOFString(tag, text, position, true);
  const std::optional<double> number = to_number(text.c_str());
  return number > 1e-6 && number < 1e9 ? number : std::nullopt;
}

std::optional<Seconds> frame_time_of(DcmItem& item) {
  if (const auto time = positive_number(item, DCM_FrameTime)) return *time * 1ms;
  if (const auto time = positive_number(item, DCM_FrameTimeVector, 1)) return *time * 1ms;
  for (const DcmTagKey& tag : {DCM_CineRate, DCM_RecommendedDisplayFrameRate}) {
    if (const auto rate = positive_number(item, tag)) return 1s / *rate;
  }
  return std::nullopt;
}

void find_scale(DcmItem& item, DicomInfo& info) {
  const auto imager = positive_number(item, DCM_ImagerPixelSpacing);
  const auto stated = positive_number(item, DCM_PixelSpacing);
  const auto to_detector = positive_number(item, DCM_DistanceSourceToDetector);
  const auto to_patient = positive_number(item, DCM_DistanceSourceToPatient);
  auto magnification = positive_number(item, DCM_EstimatedRadiographicMagnificationFactor);
  if (!magnification && to_detector && to_patient) magnification = *to_detector / *to_patient;
  // Pixel Spacing is calibrated only where it differs from the imager's: PS3.3, 10.7.1.1.
  if (stated && stated != imager) {
    info.pixel_mm = stated;
    info.at_patient = imager.has_value();
  } else if (imager) {
    info.pixel_mm = *imager / magnification.value_or(1);
    info.at_patient = magnification.has_value();
  }
}

Frame frame_of_planes(std::vector<uint8_t> red_green_blue, Size size) {
  const auto own = std::make_shared<const std::vector<uint8_t>>(std::move(red_green_blue));
  Frame frame{.size = size, .pixels = own};
  for (size_t c = 0; c < 3; ++c) frame.planes[c] = {&(*own)[c * size.area()], size.width, size};
  return frame;
}

}  // namespace

bool is_dicom(const Path& file) {
  std::error_code is_a_url;
  if (!std::filesystem::is_regular_file(file, is_a_url)) return false;
  std::string mark(4, ' ');
  std::ifstream(file, std::ios::binary).seekg(128).read(mark.data(), 4);
  const std::string ending = lower(file.extension().string());
  return mark == "DICM" || ending == ".dcm" || ending == ".dicom" || ending == ".ima";
}

struct DicomReader::State {
  State(const Path& path, std::string called, bool keep_colour)
      : name(std::move(called)), damage(load_dicom(path, file)), data(*file.getDataset()) {
    if (data.findAndGetElement(DCM_PixelData, pixels).bad())
      throw Error("{}: {}", name,
                  damage.empty() ? "this DICOM file holds no picture" : "cannot be read as DICOM: " + damage);
    const auto whole = [&](const DcmTagKey& tag, Uint16 usual) {
      Uint16 value = 0;
      return int{data.findAndGetUint16(tag, value).good() ? value : usual};
    };
    OFString shown, frames;
    data.findAndGetOFString(DCM_PhotometricInterpretation, shown);
    data.findAndGetOFString(DCM_NumberOfFrames, frames);
    allocated = whole(DCM_BitsAllocated, 0);
    info = {.size = {whole(DCM_Columns, 0), whole(DCM_Rows, 0)},
            .frames = std::llround(std::clamp(to_number(frames.c_str()).value_or(1), 1.0, 1e9)),
            .bits = whole(DCM_BitsStored, allocated),
            .inverted = shown == "MONOCHROME1",
            .frame_time = frame_time_of(data)};
    find_scale(data, info);
    lowest_bit = whole(DCM_HighBit, info.bits - 1) + 1 - info.bits;
    is_signed = whole(DCM_PixelRepresentation, 0) != 0;
    channels = whole(DCM_SamplesPerPixel, 1);
    planar = whole(DCM_PlanarConfiguration, 0) != 0;
    colour = keep_colour && (channels == 3 || shown == "PALETTE COLOR");
    mixed = shown == "PALETTE COLOR" ||
            (std::string_view(shown.c_str()).ends_with("422") && DcmXfer(data.getOriginalXfer()).usesNativeFormat());
    if (is_video()) {
      open_video();
      return;
    }
    check_format(shown.c_str());
    if (mixed && !colour) info.bits = 16;
    // DCMTK decodes nothing of a cut file, which has fewer fragments than frames. The first holds only offsets.
    if (const DcmPixelSequence* sequence = fragments();
        sequence != nullptr && static_cast<int64_t>(sequence->card()) <= info.frames)
      data.putAndInsertString(DCM_NumberOfFrames, std::to_string(std::max(sequence->card(), 1UL) - 1).c_str());
  }

  void check_format(const std::string& shown) const {
    if (info.size.area() == 0 || std::max(info.size.width, info.size.height) > kLongestSide)
      throw Error("{}: its size is {}x{}, and each side must be from 1 to {}", name, info.size.width, info.size.height,
                  kLongestSide);
    if ((allocated != 8 && allocated != 16) || info.bits < 1 || lowest_bit < 0 || lowest_bit + info.bits > allocated)
      throw Error("{}: has {} bits in {}, and only 8 to 16 can be read", name, info.bits, allocated);
    const DcmXfer syntax(data.getOriginalXfer());
    if (channels != 1 && channels != 3) throw Error("{}: its colours, {}, cannot be read", name, quote(shown));
    if (!syntax.usesNativeFormat() && !is_jpeg2000() &&
        !DcmCodecList::canChangeCoding(syntax.getXfer(), EXS_LittleEndianExplicit))
      throw Error("{}: is compressed as {}, which cannot be read", name, syntax.getXferName());
  }

  [[nodiscard]] bool is_jpeg2000() const {
    return data.getOriginalXfer() == EXS_JPEG2000LosslessOnly || data.getOriginalXfer() == EXS_JPEG2000;
  }

  /// MPEG-2, H.264 or HEVC (PS3.5, section 8.2.5 onward).
  [[nodiscard]] bool is_video() const {
    return std::string_view(DcmXfer(data.getOriginalXfer()).getXferID()).starts_with("1.2.840.10008.1.2.4.10");
  }

  /// Its fragments are one video file, cut anywhere.
  void open_video() {
    constexpr Uint32 kPieceBytes = 1 << 20;
    const Path copy = scratch.emplace() / "video";
    std::ofstream stream(copy, std::ios::binary);
    DcmPixelSequence* const sequence = fragments();
    DcmPixelItem* item = nullptr;
    for (Uint32 number = 1; sequence != nullptr && sequence->getItem(item, number).good(); ++number) {
      for (Uint32 at = 0; at < item->getLength(); at += kPieceBytes) {
        std::string piece(std::min(kPieceBytes, item->getLength() - at), 0);
        if (item->getPartialValue(piece.data(), at, piece.size(), &cache).bad()) break;
        stream << piece;
      }
    }
    if (!stream.flush()) throw Error("{}: there is no room for its temporary file; set TMPDIR", name);
    try {
      video = std::make_unique<VideoReader>(copy.string());
    } catch (const Error&) {
      throw Error("{}: the video in it is damaged", name);
    }
    info.bits = 16;
    info.size = video->info().size;
    if (!info.frame_time) info.frame_time = 1s / video->info().header_rate;
  }

  std::optional<Frame> decode_video() {
    const std::optional<Frame> frame = video->next();
    if (!frame) return std::nullopt;
    const Image<uint32_t> shown = image::rendered(*frame, info.size);
    return colour ? image::frame_of_pixels(pixels_of(shown), info.size)
                  : frame_of((257 * image::luma_of(shown).cast<uint16_t>()).eval());
  }

  /// Null unless it is compressed.
  [[nodiscard]] DcmPixelSequence* fragments() const {
    DcmPixelSequence* sequence = nullptr;
    if (auto* own = dynamic_cast<DcmPixelData*>(pixels))
      own->getEncapsulatedRepresentation(data.getOriginalXfer(), nullptr, sequence);
    return sequence;
  }

  /// The next frame's fragments, up to the one that ends its code stream.
  std::vector<uint8_t> take_fragments() {
    DcmPixelSequence* sequence = fragments();
    std::vector<uint8_t> bytes;
    fragment = std::max<Uint32>(fragment, 1);  // the first holds offsets
    for (DcmPixelItem* item = nullptr; sequence != nullptr && sequence->getItem(item, fragment).good();) {
      ++fragment;
      const size_t before = bytes.size();
      if (before + item->getLength() > 8 * info.size.area() + (1 << 20)) return {};
      bytes.resize(before + item->getLength());
      if (item->getPartialValue(bytes.data() + before, 0, item->getLength(), &cache).bad()) return {};
      if (ends_code_stream(bytes)) break;
    }
    return bytes;
  }

  std::optional<Image<uint16_t>> decode(int64_t index) {
    if (is_jpeg2000()) return decode_jpeg2000(take_fragments(), info.size);
    stored.resize((info.size.area() * channels * allocated / 8 + 1) / 2);
    OFString colours;
    if (pixels->getUncompressedFrame(&data, index, fragment, stored.data(), 2 * stored.size(), colours, &cache).bad()) {
      fragment = 0;  // DCMTK then looks for the next frame's itself
      return std::nullopt;
    }
    Image<uint16_t> picture = filled<uint16_t>(info.size);
    const size_t step = planar ? 1 : channels;  // the first colour stands for all
    const unsigned mask = (1U << info.bits) - 1, sign = is_signed ? 1U << (info.bits - 1) : 0;
    const auto unpack = [&](const auto* from) {
      for (ptrdiff_t i = 0; i < picture.size(); ++i) picture(i) = (from[i * step] >> lowest_bit & mask) ^ sign;
    };
    allocated == 8 ? unpack(reinterpret_cast<const uint8_t*>(stored.data())) : unpack(stored.data());
    return picture;
  }

  std::optional<Frame> decode_colour(int64_t index) {
    if (is_jpeg2000()) {
      OFString shown;
      data.findAndGetOFString(DCM_PhotometricInterpretation, shown);
      if (shown != "RGB" && shown != "YBR_RCT" && shown != "YBR_ICT")
        throw Error("{}: its colours, {}, cannot be read from JPEG 2000", name, quote(shown.c_str()));
      std::vector<uint8_t> planes = decode_colour_jpeg2000(take_fragments(), info.size);
      return planes.empty() ? std::nullopt : std::optional(frame_of_planes(std::move(planes), info.size));
    }
    if (index == 0) {
      rendered = std::make_unique<DicomImage>(&data, data.getOriginalXfer(), CIF_UsePartialAccessToPixelData, 0, 1);
      if (rendered->getStatus() != EIS_Normal)
        throw Error("{}: its colours cannot be read: {}", name, DicomImage::getString(rendered->getStatus()));
    } else if (rendered && rendered->processNextFrames(1) == 0) {
      rendered.reset();
    }
    if (!colour) {
      Image<uint16_t> planes(3 * info.size.height, info.size.width);
      if (!rendered || rendered->getOutputData(planes.data(), 2 * planes.size(), 16, 0, /*planar=*/1) == 0)
        return std::nullopt;
      return frame_of(Image<uint16_t>(planes.middleRows(info.size.height, info.size.height)));  // green stands for all
    }
    std::vector<uint8_t> planes(3 * info.size.area());
    if (!rendered || rendered->getOutputData(planes.data(), planes.size(), 8, 0, /*planar=*/1) == 0)
      return std::nullopt;
    return frame_of_planes(std::move(planes), info.size);
  }

  std::optional<Frame> frame(int64_t index) {
    if (video) return decode_video();
    if (colour || mixed) return decode_colour(index);
    std::optional<Image<uint16_t>> picture = decode(index);
    return picture ? std::optional(frame_of(std::move(*picture))) : std::nullopt;
  }

  std::string name;
  DcmFileFormat file;
  std::string damage;
  DcmDataset& data;
  DcmElement* pixels = nullptr;
  DcmFileCache cache;
  DicomInfo info;
  int allocated = 0, lowest_bit = 0, channels = 1;
  bool is_signed = false, planar = false, colour = false;
  bool mixed = false;  ///< Even its grey must be worked out from its colours.
  std::optional<TemporaryFolder> scratch;
  std::unique_ptr<VideoReader> video;
  std::unique_ptr<DicomImage> rendered;
  Uint32 fragment = 0;
  std::vector<uint16_t> stored;
  int64_t next = 0, intact = 0;
};

DicomReader::DicomReader(const Path& file) : state_(std::make_unique<State>(file, file.string(), false)) {}
DicomReader::DicomReader(const Path& file, const std::string& name)
    : state_(std::make_unique<State>(file, name, true)) {}
DicomReader::~DicomReader() = default;

const DicomInfo& DicomReader::info() const { return state_->info; }
bool DicomReader::in_colour() const { return state_->colour; }
DcmItem& DicomReader::attributes() const { return state_->data; }

std::optional<Frame> DicomReader::next() {
  State& state = *state_;
  for (int64_t failures = 0; state.next < state.info.frames && failures < kMostFailuresInARow; ++failures) {
    const int64_t index = state.next++;
    if (std::optional<Frame> frame = state.frame(index)) {
      ++state.intact;
      frame->duration = state.info.frame_time.value_or(kUsualFrameTime);
      frame->time = index * frame->duration;
      frame->index = index;
      return frame;
    }
  }
  state.next = state.info.frames;
  if (state.intact == 0) throw Error("{}: is damaged, and none of its frames can be read", state.name);
  return std::nullopt;
}

std::vector<std::string> DicomReader::warnings() const {
  const State& state = *state_;
  if (state.intact < state.next)
    return {std::format("{}: is damaged or cut short; {} of its {} frames could not be read", state.name,
                        state.next - state.intact, state.info.frames)};
  if (!state.damage.empty()) return {std::format("{}: is damaged ({})", state.name, state.damage)};
  return {};
}

}  // namespace saccade::media
