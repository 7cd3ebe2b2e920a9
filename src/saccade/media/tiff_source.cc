#include <tiffio.h>

#include <cstring>
#include <limits>

#include "saccade/base/error.h"
#include "saccade/media/picture_source.h"

namespace saccade::media {
namespace {

constexpr tmsize_t kLargestTiffBlock = tmsize_t{1} << 30U;
constexpr uint32_t kLongestTiffSide = 1U << 20U;
constexpr int kMostPreviews = 16;
constexpr Seconds kStillTime = 40ms;  // as FFmpeg gives other pictures

/// An open file, with what libtiff has said of it.
class TiffFile {
 public:
  explicit TiffFile(const Path& file) {
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                               TIFFOpenOptionsFree);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), kLargestTiffBlock);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), note_error, this);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), note_warning, this);
    tiff_.reset(TIFFOpenExt(file.c_str(), "rm", options.get()));  // not mapped, so it may shrink meanwhile
  }
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;
  ~TiffFile() = default;

  [[nodiscard]] TIFF* get() const { return tiff_.get(); }
  template <class Value>
  [[nodiscard]] Value tag(uint32_t number, Value usual = 0) const {
    TIFFGetField(get(), number, &usual);
    return usual;
  }

  int faults = 0;

 private:
  static int note_error(TIFF* /*tiff*/, void* self, const char* /*module*/, const char* /*text*/, va_list /*values*/) {
    ++static_cast<TiffFile*>(self)->faults;
    return 1;
  }
  /// Most are about metadata. JPEG's and fax's decoders report lost data so.
  static int note_warning(TIFF* /*tiff*/, void* self, const char* module, const char* /*text*/, va_list /*values*/) {
    const std::string_view from = module != nullptr ? module : "";
    if (from == "JPEGLib" || from.starts_with("Fax")) ++static_cast<TiffFile*>(self)->faults;
    return 1;
  }

  std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_{nullptr, TIFFClose};
};

using SampleReader = double (*)(const uint8_t*);

template <class Sample>
double read_sample(const uint8_t* bytes) {
  Sample value{};
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

/// Null unless a sample is a whole number of bytes, of a type that C++ has.
SampleReader sample_reader(int type, int bits) {
  if (type == SAMPLEFORMAT_IEEEFP) return bits == 32 ? read_sample<float> : bits == 64 ? read_sample<double> : nullptr;
  if (type != SAMPLEFORMAT_UINT && type != SAMPLEFORMAT_VOID && type != SAMPLEFORMAT_INT) return nullptr;
  const bool is_signed = type == SAMPLEFORMAT_INT;
  if (bits == 8) return is_signed ? read_sample<int8_t> : read_sample<uint8_t>;
  if (bits == 16) return is_signed ? read_sample<int16_t> : read_sample<uint16_t>;
  if (bits == 32) return is_signed ? read_sample<int32_t> : read_sample<uint32_t>;
  return nullptr;
}

/// Grey, RGB and CMYK in whole bytes are read here, with their depth and transparency. The rest, such as fax, palettes,
/// YCbCr and Lab, are left to libtiff's conversion to 8 bits, which would misread or refuse many of the former.
class TiffSource final : public PictureSource {
 public:
  TiffSource(const Path& file, std::string name) : name_(std::move(name)), file_(file) {
    if (file_.get() == nullptr) throw Error("{}: its TIFF header or index is damaged or missing", name_);
    for (int skipped = 0; (file_.tag<uint32_t>(TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) != 0; ++skipped) {
      if (skipped == kMostPreviews || TIFFReadDirectory(file_.get()) == 0)
        throw Error("{}: only a preview in it could be read, as in a camera's raw file; export it as TIFF or JPEG",
                    name_);
    }
    read_geometry();
    read_colours();
  }

  int read(AVPacket& packet, std::atomic<int>& complaints) override {
    if (std::exchange(ended_, true)) return AVERROR_EOF;
    allocate(packet, 0s, kStillTime);
    pixels_ = packet.data;
    file_.faults = 0;
    if (!(sample_ != nullptr ? read_samples() : read_converted())) return AVERROR_INVALIDDATA;
    if (file_.faults > 0) ++complaints;
    return 0;
  }

  bool seek(int64_t /*stamp*/, bool /*backward*/) override {
    ended_ = false;
    return true;
  }

 private:
  void read_geometry() {
    const auto width = file_.tag<uint32_t>(TIFFTAG_IMAGEWIDTH), height = file_.tag<uint32_t>(TIFFTAG_IMAGELENGTH);
    tiled_ = TIFFIsTiled(file_.get()) != 0;
    const uint32_t across = tiled_ ? file_.tag<uint32_t>(TIFFTAG_TILEWIDTH) : width;
    const uint32_t down = tiled_ ? file_.tag<uint32_t>(TIFFTAG_TILELENGTH)
                                 : std::min(height, file_.tag<uint32_t>(TIFFTAG_ROWSPERSTRIP, height));
    if (std::min({width, height, across, down}) == 0 || std::max({width, height, across, down}) > kLongestTiffSide)
      throw Error("{}: its size is {}x{}, and each side must be from 1 to {}", name_, width, height, kLongestTiffSide);
    stored_ = {static_cast<int>(width), static_cast<int>(height)};
    block_ = {static_cast<int>(across), static_cast<int>(down)};
    orientation_ = file_.tag<uint16_t>(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
    layout_ = {.codec = "tiff", .size = stored_, .step = kStillTime, .duration = kStillTime};
    auto dots_across = file_.tag<float>(TIFFTAG_XRESOLUTION), dots_down = file_.tag<float>(TIFFTAG_YRESOLUTION);
    if (orientation_ >= ORIENTATION_LEFTTOP) {
      layout_.size = {stored_.height, stored_.width};
      std::swap(dots_across, dots_down);
    }
    if (dots_across > 0 && dots_down > 0) layout_.pixel_aspect = av_d2q(dots_down / dots_across, 1000);
  }

  void read_colours() {
    const int compression = file_.tag<uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE);
    if (TIFFIsCODECConfigured(compression) == 0)
      throw Error("{}: its TIFF compression, number {}, cannot be read", name_, compression);
    const int bits = file_.tag<uint16_t>(TIFFTAG_BITSPERSAMPLE, 1);
    const int type = file_.tag<uint16_t>(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    samples_ = file_.tag<uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1);
    photometric_ = file_.tag<uint16_t>(TIFFTAG_PHOTOMETRIC, samples_ >= 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
    const bool grey = photometric_ == PHOTOMETRIC_MINISBLACK || photometric_ == PHOTOMETRIC_MINISWHITE;
    const bool cmyk =
        photometric_ == PHOTOMETRIC_SEPARATED && file_.tag<uint16_t>(TIFFTAG_INKSET, INKSET_CMYK) == INKSET_CMYK;
    colours_ = grey ? 1 : cmyk ? 4 : 3;
    const bool plain = (grey || cmyk || photometric_ == PHOTOMETRIC_RGB) && compression != COMPRESSION_OJPEG;
    if (plain && samples_ >= colours_) sample_ = sample_reader(type, bits);
    std::array<char, 1024> objection{};
    if (sample_ == nullptr && TIFFRGBAImageOK(file_.get(), objection.data()) == 0)
      throw Error(
          "{}: this kind of TIFF cannot be read (photometric {}, {} samples of {} bits); save it in 8 or 16 bits of "
          "grey or RGB",
          name_, photometric_, samples_, bits);

    uint16_t extras = 0;
    const uint16_t* meanings = nullptr;
    TIFFGetField(file_.get(), TIFFTAG_EXTRASAMPLES, &extras, &meanings);
    if (sample_ != nullptr && extras > 0 && samples_ > colours_) alpha_ = meanings[0];
    sample_bytes_ = bits / 8;
    deep_ = sample_ != nullptr && bits > 8;
    floating_ = type == SAMPLEFORMAT_IEEEFP;
    full_ = floating_ ? 1 : std::ldexp(1, type == SAMPLEFORMAT_INT ? bits - 1 : bits) - 1;
    measured_ = floating_ || type == SAMPLEFORMAT_INT || bits > 16;
    channels_ = alpha_ != EXTRASAMPLE_UNSPECIFIED ? 4 : grey ? 1 : 3;
    layout_.format = channels_ == 4   ? (deep_ ? AV_PIX_FMT_RGBA64 : AV_PIX_FMT_RGBA)
                     : channels_ == 3 ? (deep_ ? AV_PIX_FMT_RGB48 : AV_PIX_FMT_RGB24)
                                      : (deep_ ? AV_PIX_FMT_GRAY16 : AV_PIX_FMT_GRAY8);
  }

  /// Where a stored pixel is shown. Orientations are numbered as in EXIF.
  [[nodiscard]] uint8_t* place_of(int x, int y) const {
    if (orientation_ >= ORIENTATION_LEFTTOP) std::swap(x, y);
    const int corner = (orientation_ - 1) % 4;  // clockwise from the top left
    if (corner == 1 || corner == 2) x = layout_.size.width - 1 - x;
    if (corner >= 2) y = layout_.size.height - 1 - y;
    return pixels_ + (static_cast<size_t>(y) * layout_.size.width + x) * channels_ * (deep_ ? 2 : 1);
  }

  /// Calls `take` with each tile or strip's corner, and its size within the picture. Whether any was intact.
  bool for_each_block(const std::function<bool(int left, int top, Size size)>& take) {
    bool any = false;
    for (int top = 0; top < stored_.height; top += block_.height) {
      for (int left = 0; left < stored_.width; left += block_.width) {
        const Size size{std::min(block_.width, stored_.width - left), std::min(block_.height, stored_.height - top)};
        const bool intact = take(left, top, size);
        file_.faults += intact ? 0 : 1;
        any = any || intact;
      }
    }
    return any;
  }

  bool read_converted() {
    // libtiff would show Lab's usual white, D50, as yellow.
    std::array<float, 2> screen_white{0.3127F, 0.3290F};
    if (photometric_ == PHOTOMETRIC_CIELAB) TIFFSetField(file_.get(), TIFFTAG_WHITEPOINT, screen_white.data());
    TIFFRGBAImage image{};
    std::array<char, 1024> objection{};
    if (TIFFRGBAImageBegin(&image, file_.get(), /*stop_on_error=*/1, objection.data()) == 0) return false;
    const std::unique_ptr<TIFFRGBAImage, void (*)(TIFFRGBAImage*)> ending(&image, TIFFRGBAImageEnd);
    image.orientation = image.req_orientation = ORIENTATION_TOPLEFT;
    std::vector<uint32_t> block;
    return for_each_block([&](int left, int top, Size size) {
      block.resize(size.area());
      image.col_offset = left;
      image.row_offset = top;
      if (TIFFRGBAImageGet(&image, block.data(), size.width, size.height) == 0) return false;
      const uint32_t* colour = block.data();
      for (int y = top; y < top + size.height; ++y) {
        for (int x = left; x < left + size.width; ++x, ++colour) {
          uint8_t* place = place_of(x, y);
          for (int c = 0; c < channels_; ++c) place[c] = static_cast<uint8_t>(*colour >> (8 * c));
        }
      }
      return true;
    });
  }

  using Samples = std::array<double, 5>;  ///< Colours, then alpha.

  bool for_each_pixel(const auto& take) {
    const bool planar = file_.tag<uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    const int used = colours_ + (channels_ == 4 ? 1 : 0), planes = planar ? used : 1;
    const size_t pixel_bytes = static_cast<size_t>(sample_bytes_) * (planar ? 1 : samples_);
    const size_t plane_bytes = block_.area() * pixel_bytes;
    if (plane_bytes > static_cast<size_t>(kLargestTiffBlock / planes))
      throw Error("{}: a strip or tile of it is over the limit of 1 GB", name_);
    std::vector<uint8_t> block(plane_bytes * planes);
    return for_each_block([&](int left, int top, Size size) {
      TIFF* tiff = file_.get();
      const auto needed = static_cast<tmsize_t>(tiled_ ? plane_bytes : size.area() * pixel_bytes);
      for (int plane = 0; plane < planes; ++plane) {
        uint8_t* into = &block[plane * plane_bytes];
        const tmsize_t got = tiled_
                                 ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, left, top, 0, plane), into, needed)
                                 : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, plane), into, needed);
        if (got != needed) return false;
      }
      Samples values{};
      for (int y = 0; y < size.height; ++y) {
        const uint8_t* pixel = &block[static_cast<size_t>(y) * block_.width * pixel_bytes];
        for (int x = 0; x < size.width; ++x, pixel += pixel_bytes) {
          for (int c = 0; c < used; ++c) values[c] = sample_(pixel + c * (planar ? plane_bytes : sample_bytes_));
          take(left + x, top + y, values);
        }
      }
      return true;
    });
  }

  /// The values of black and white. Measurements have no set range, so they are stretched over their own.
  std::pair<double, double> range() {
    if (!measured_) return {0, full_};
    double least = std::numeric_limits<double>::infinity(), most = -least;
    for_each_pixel([&](int, int, const Samples& values) {
      for (const double value : std::span(values).first(colours_)) {
        constexpr double kNoData = 1e30;  // maps mark gaps with the largest floats
        if (!(std::abs(value) < kNoData)) continue;
        least = std::min(least, value);
        most = std::max(most, value);
      }
    });
    const bool shares = floating_ && least >= 0 && most <= 1;
    return least < most && !shares ? std::pair(least, most) : std::pair(0.0, full_);
  }

  bool read_samples() {
    const auto [black, white] = range();
    const double gain = 1 / (white - black);
    const auto unit = [](double value) { return value > 0 ? std::min(value, 1.0) : 0; };
    return for_each_pixel([&](int x, int y, Samples values) {
      const double alpha = channels_ == 4 ? unit(values[colours_] / full_) : 1;
      const double scale = alpha_ == EXTRASAMPLE_ASSOCALPHA && alpha > 0 ? gain / alpha : gain;
      for (double& value : std::span(values).first(colours_)) value = unit((value - black) * scale);
      if (photometric_ == PHOTOMETRIC_MINISWHITE) values[0] = 1 - values[0];
      if (colours_ == 1) values[1] = values[2] = values[0];
      for (int c = 0; colours_ == 4 && c < 3; ++c) values[c] = (1 - values[c]) * (1 - values[3]);
      values[3] = alpha;
      uint8_t* place = place_of(x, y);
      for (int c = 0; c < channels_; ++c) {
        const auto level = static_cast<uint16_t>(std::lrint(values[c] * (deep_ ? UINT16_MAX : UINT8_MAX)));
        if (deep_) {
          std::memcpy(place + c * sizeof level, &level, sizeof level);
        } else {
          place[c] = static_cast<uint8_t>(level);
        }
      }
    });
  }

  std::string name_;
  TiffFile file_;
  bool ended_ = false;

  // As stored.
  Size stored_, block_;
  bool tiled_ = false;
  int orientation_ = ORIENTATION_TOPLEFT, photometric_ = 0, alpha_ = EXTRASAMPLE_UNSPECIFIED;
  int samples_ = 1, colours_ = 1, sample_bytes_ = 1;
  SampleReader sample_ = nullptr;  ///< Null if libtiff converts the picture.
  double full_ = 1;
  bool floating_ = false, measured_ = false;

  // As given.
  int channels_ = 1;
  bool deep_ = false;
  uint8_t* pixels_ = nullptr;
};

}  // namespace

std::unique_ptr<PictureSource> open_tiff_source(const Path& file, const std::string& name) {
  return std::make_unique<TiffSource>(file, name);
}

}  // namespace saccade::media
