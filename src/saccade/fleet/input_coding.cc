#include "saccade/fleet/input_coding.h"

#include <turbojpeg.h>

#include <memory>

#include "saccade/base/error.h"

namespace saccade::fleet {
namespace {

using JpegCodec = std::unique_ptr<void, decltype(&tjDestroy)>;
constexpr size_t kPixelBytes = 4;  // TJPF_BGRX

}  // namespace

std::string encode_input(const inference::Tensor& input, bool coarse) {
  constexpr int kFineQuality = 75;    // which changes counts no more than chance does
  constexpr int kCoarseQuality = 30;  // the lowest at which they are as good as with features
  const auto width = static_cast<int>(input.shape[3]), height = static_cast<int>(input.shape[2]);
  const size_t area = Size{width, height}.area();
  const auto byte = [&](size_t plane, size_t pixel) {
    return static_cast<uint32_t>(static_cast<int>(input.values[plane * area + pixel] + 0.5F));  // NOLINT(*-roundings)
  };
  std::vector<uint32_t> pixels(2 * area);
  for (size_t pixel = 0; pixel < area; ++pixel) {
    pixels[pixel] = byte(0, pixel) | byte(1, pixel) << 8U | byte(2, pixel) << 16U;
    pixels[area + pixel] = byte(3, pixel) * 0x010101U;
  }
  const JpegCodec codec(tjInitCompress(), tjDestroy);
  unsigned long length = tjBufSize(width, 2 * height, TJSAMP_420);
  const auto buffer = std::make_unique_for_overwrite<unsigned char[]>(length);
  unsigned char* jpeg = buffer.get();
  if (tjCompress2(codec.get(), reinterpret_cast<const unsigned char*>(pixels.data()), width, 0, 2 * height, TJPF_BGRX,
                  &jpeg, &length, TJSAMP_420, coarse ? kCoarseQuality : kFineQuality, TJFLAG_NOREALLOC) != 0)
    throw Error("JPEG: {}", tjGetErrorStr2(codec.get()));
  return {reinterpret_cast<const char*>(jpeg), length};
}

inference::Tensor decode_input(std::string_view jpeg, Size size) {
  const JpegCodec codec(tjInitDecompress(), tjDestroy);
  const auto* bytes = reinterpret_cast<const unsigned char*>(jpeg.data());
  const size_t area = size.area();
  std::vector<unsigned char> pixels(2 * area * kPixelBytes);
  Size stated;
  int subsampling = 0, colours = 0;
  if (tjDecompressHeader3(codec.get(), bytes, jpeg.size(), &stated.width, &stated.height, &subsampling, &colours) !=
          0 ||
      stated != Size{size.width, 2 * size.height} ||
      tjDecompress2(codec.get(), bytes, jpeg.size(), pixels.data(), stated.width, 0, stated.height, TJPF_BGRX,
                    TJFLAG_LIMITSCANS) != 0)
    throw Error("a picture is damaged");
  inference::Tensor input = inference::Tensor::zeros({1, 4, size.height, size.width});
  for (size_t pixel = 0; pixel < area; ++pixel) {
    for (size_t colour = 0; colour < 3; ++colour)
      input.values[colour * area + pixel] = pixels[pixel * kPixelBytes + colour];
    input.values[3 * area + pixel] = pixels[(area + pixel) * kPixelBytes + 1];
  }
  return input;
}

}  // namespace saccade::fleet
