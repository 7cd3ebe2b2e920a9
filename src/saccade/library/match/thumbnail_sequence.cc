#include "saccade/library/match/thumbnail_sequence.h"

#include <zlib.h>

#include <bit>
#include <cstring>
#include <numbers>

#include "saccade/base/error.h"
#include "saccade/image/image_ops.h"

namespace saccade::match {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr int kRun = 48;  ///< Pictures that are decoded together.
constexpr int kBlock = 8;
constexpr int kLongestSide = 256;
constexpr uint32_t kMostPictures = 4'000'000;

using Block = Eigen::Matrix<float, kBlock, kBlock>;
/// A column for each frequency and a row for each block, which puts the zeros together.
using Spectrum = Eigen::Array<float, Eigen::Dynamic, kBlock * kBlock>;
using Quanta = Eigen::Array<int8_t, Eigen::Dynamic, kBlock * kBlock>;

const Block& cosines() {
  static const Block kCosines = Block::NullaryExpr([](Eigen::Index wave, Eigen::Index at) -> float {
    return std::sqrt((wave == 0 ? 1.0 : 2.0) / kBlock) * std::cos(std::numbers::pi * wave * (at + 0.5) / kBlock);
  });
  return kCosines;
}

/// Fine waves are sent more coarsely, since comparing blurs them anyway.
const Block& coarseness() {
  static const Block kCoarseness = Block::NullaryExpr([](Eigen::Index down, Eigen::Index across) -> float {
    return 1 + static_cast<float>(down * down + across * across) / 32;
  });
  return kCoarseness;
}

Spectrum spectrum_of(const Image<float>& image) {
  Spectrum spectrum(image.size() / Block::SizeAtCompileTime, Block::SizeAtCompileTime);
  for (int i = 0, across = image.cols() / kBlock; i < spectrum.rows(); ++i) {
    const Block levels = image.block<kBlock, kBlock>(i / across * kBlock, i % across * kBlock) - 128;
    const Block waves = cosines().lazyProduct(levels).eval().lazyProduct(cosines().transpose());
    spectrum.row(i) = waves.cwiseQuotient(coarseness()).reshaped().transpose();
  }
  return spectrum;
}

Image<uint8_t> picture_from(const Spectrum& spectrum, Size size) {
  Image<uint8_t> picture(size.height, size.width);
  for (int i = 0, across = size.width / kBlock; i < spectrum.rows(); ++i) {
    const Block waves = spectrum.row(i).reshaped(kBlock, kBlock) * coarseness().array();
    const Block levels = cosines().transpose().lazyProduct(waves).eval().lazyProduct(cosines());
    uint8_t* corner = &picture(i / across * kBlock, i % across * kBlock);
    for (int y = 0; y < kBlock; ++y) {
      for (int x = 0; x < kBlock; ++x) corner[y * size.width + x] = std::clamp(levels(y, x) + 128.5F, 0.F, 255.F);
    }
  }
  return picture;
}

[[noreturn]] void fail_as_damaged() { throw Error("its stored thumbnails are damaged"); }

void put_number(std::string& bytes, uint32_t number) {
  bytes.append(std::bit_cast<std::array<char, 4>>(number).data(), 4);
}

std::string_view take_bytes(std::string_view& bytes, size_t count) {
  if (count > bytes.size()) fail_as_damaged();
  return std::exchange(bytes, bytes.substr(count)).substr(0, count);
}

uint32_t take_number(std::string_view& bytes) {
  uint32_t number = 0;
  std::memcpy(&number, take_bytes(bytes, sizeof number).data(), sizeof number);
  return number;
}

void put_deflated(std::string& bytes, const std::string& plain) {
  std::string packed(compressBound(plain.size()), 0);
  z_stream stream{.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(plain.data())),
                  .avail_in = static_cast<uInt>(plain.size()),
                  .next_out = reinterpret_cast<Bytef*>(packed.data()),
                  .avail_out = static_cast<uInt>(packed.size())};
  deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS, 8, Z_RLE);
  deflate(&stream, Z_FINISH);
  deflateEnd(&stream);
  put_number(bytes, stream.total_out);
  bytes.append(packed, 0, stream.total_out);
}

std::string inflated(std::string_view packed, size_t length) {
  std::string plain(length, 0);
  uLongf got = length;
  const int status = uncompress(reinterpret_cast<Bytef*>(plain.data()), &got,
                                reinterpret_cast<const Bytef*>(packed.data()), packed.size());
  if (status != Z_OK || got != length) fail_as_damaged();
  return plain;
}

std::string encode_run(std::span<const Image<uint8_t>> pictures) {
  constexpr float kRounding = 0.35F;  // less than a half, so that noise is not sent again and again
  std::string bytes;
  Spectrum known = Spectrum::Zero(pictures[0].size() / Block::SizeAtCompileTime, Block::SizeAtCompileTime);
  for (const Image<uint8_t>& picture : pictures) {
    const Image<float> image = picture.cast<float>();
    const Spectrum wanted = spectrum_of(image);
    const bool fresh = wanted.abs().sqrt().sum() <= (wanted - known).abs().sqrt().sum();
    if (fresh) known.setZero();
    const Spectrum change = wanted - known;
    // Where much moves, fine differences decide nothing.
    const float activity = &picture == pictures.data() ? 0 : std::min(15.F, 1.2F * std::sqrt(change.square().mean()));
    const float step = std::ceil(
        std::max({std::clamp(image::deviation(image) / 5, 3.F, 9.F), activity, change.abs().maxCoeff() / 127}));
    const Quanta quanta = (change / step + kRounding * change.sign()).cast<int8_t>();
    known += step * quanta.cast<float>();
    bytes += static_cast<char>(fresh ? -step : step);
    bytes.append(reinterpret_cast<const char*>(quanta.data()), quanta.size());
  }
  return bytes;
}

void decode_run(std::string_view packed, Size size, std::span<Image<uint8_t>> pictures) {
  const std::string bytes = inflated(packed, pictures.size() * (1 + size.area()));
  const auto* next = reinterpret_cast<const int8_t*>(bytes.data());
  Spectrum known = Spectrum::Zero(size.area() / Block::SizeAtCompileTime, Block::SizeAtCompileTime);
  for (Image<uint8_t>& picture : pictures) {
    if (*next < 0) known.setZero();
    known += std::abs(*next) * Eigen::Map<const Quanta>(next + 1, known.rows(), known.cols()).cast<float>();
    picture = picture_from(known, size);
    next += 1 + size.area();
  }
}

}  // namespace

void ThumbnailSequence::add(Seconds time, Image<uint8_t> picture) {
  size_ = size_of(picture);
  times_.push_back(time);
  added_.add(std::move(picture));
}

std::string ThumbnailSequence::encode() const {
  std::string bytes, gaps;
  for (const int number : {size_.width, size_.height, count()}) put_number(bytes, number);
  int64_t before = 0;
  for (const Seconds time : times_) {
    const int64_t milliseconds = std::llround(time / 1ms);
    put_number(gaps, milliseconds - std::exchange(before, milliseconds));
  }
  put_deflated(bytes, gaps);
  for (int first = 0; first < count(); first += kRun) {
    std::vector<Image<uint8_t>> run(std::min(kRun, count() - first));
    for (int index = first; Image<uint8_t>& each : run) each = picture(index++);
    put_deflated(bytes, encode_run(run));
  }
  return bytes;
}

ThumbnailSequence ThumbnailSequence::decode(std::string_view bytes) {
  const auto side = [&] {
    const uint32_t length = take_number(bytes);
    if (length == 0 || length > kLongestSide || length % kBlock != 0) fail_as_damaged();
    return static_cast<int>(length);
  };
  ThumbnailSequence thumbnails;
  thumbnails.size_ = {side(), side()};
  const uint32_t count = take_number(bytes);
  if (count == 0 || count > kMostPictures) fail_as_damaged();
  const auto take_packed = [&] { return take_bytes(bytes, take_number(bytes)); };
  const std::string gaps = inflated(take_packed(), count * sizeof(uint32_t));
  int64_t milliseconds = 0;
  for (std::string_view rest = gaps; !rest.empty();)
    thumbnails.times_.emplace_back((milliseconds += take_number(rest)) * 1ms);
  for (uint32_t first = 0; first < count; first += kRun) thumbnails.coded_runs_.emplace_back(take_packed());
  return thumbnails;
}

Image<uint8_t> ThumbnailSequence::picture(int index) const {
  constexpr size_t kMostDecodedRuns = 256;  // an hour of video, in 10 MB
  if (coded_runs_.empty()) return added_.at(index);
  const int run = index / kRun;
  if (!decoded_runs_.contains(run)) {
    if (decoded_runs_.size() == kMostDecodedRuns) decoded_runs_.clear();
    std::vector<Image<uint8_t>> pictures(std::min(kRun, count() - run * kRun));
    decode_run(coded_runs_[run], size_, pictures);
    decoded_runs_[run] = std::move(pictures);
  }
  return decoded_runs_[run][index % kRun];
}

int ThumbnailSequence::first_from(Seconds time) const {
  return std::ranges::lower_bound(times_, time) - times_.begin();
}

int ThumbnailSequence::nearest(Seconds time) const {
  const int after = std::min(first_from(time), count() - 1);
  return after > 0 && time - times_[after - 1] < times_[after] - time ? after - 1 : after;
}

}  // namespace saccade::match
