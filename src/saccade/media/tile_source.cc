// HEIF and AVIF pictures as phones write them: a grid of small coded pictures.

extern "C" {
#include <libavutil/imgutils.h>
#include <libavutil/pixdesc.h>
}

#include "saccade/base/error.h"
#include "saccade/media/picture_source.h"

namespace saccade::media {
namespace {

bool is_primary(int disposition) { return (disposition & AV_DISPOSITION_DEFAULT) != 0; }

/// Other grids hold depth, transparency or an HDR gain map.
const AVStreamGroup* primary_grid(const AVFormatContext& input) {
  for (const AVStreamGroup* group : std::span(input.stream_groups, input.nb_stream_groups)) {
    if (group->type == AV_STREAM_GROUP_PARAMS_TILE_GRID && is_primary(group->disposition)) return group;
  }
  return nullptr;
}

class TileSource final : public PictureSource {
 public:
  TileSource(InputPtr input, const AVStreamGroup& group, std::string name)
      : input_(std::move(input)), group_(group), grid_(*group.params.tile_grid), name_(std::move(name)) {
    if (grid_.nb_tiles == 0 || grid_.width <= 0 || grid_.height <= 0) throw Error("{}: its tiles are damaged", name_);
    if (int64_t{grid_.width} * grid_.height > kMostDecodedPixels) {
      throw Error("{}: {}x{} is over the limit of {} megapixels", name_, grid_.width, grid_.height,
                  kMostDecodedPixels / 1'000'000);
    }
    for (PacketPtr packet; packet.reset(av_packet_alloc()), av_read_frame(input_.get(), packet.get()) >= 0;) {
      const int stream = packet->stream_index;
      coded_.try_emplace(stream, std::move(packet));
    }
    first_ = decode(0);
    if (!first_) throw Error("{}: its first tile cannot be decoded", name_);
    layout_ = {.codec = avcodec_get_name(decoder_->codec_id),
               .size = {grid_.width, grid_.height},
               .format = static_cast<AVPixelFormat>(first_->format),
               .step = 40ms,
               .duration = 40ms};
  }

  int read(AVPacket& packet, std::atomic<int>& complaints) override {
    if (std::exchange(done_, true)) return AVERROR_EOF;
    allocate(packet, 0s, layout_.step);
    Planes canvas;
    av_image_fill_arrays(canvas.data.data(), canvas.strides.data(), packet.data, layout_.format, grid_.width,
                         grid_.height, 1);
    for (unsigned tile = 0; tile < grid_.nb_tiles; ++tile) {
      const FramePtr picture = tile == 0 ? FramePtr(av_frame_clone(first_.get())) : decode(tile);
      if (picture && picture->format == layout_.format) {
        paste(*picture, grid_.offsets[tile].horizontal - grid_.horizontal_offset,
              grid_.offsets[tile].vertical - grid_.vertical_offset, canvas);
      } else {
        ++complaints;
      }
    }
    return 0;
  }

  bool seek(int64_t stamp, bool backward) override {
    done_ = stamp > 0 && !backward;
    return !done_;
  }

 private:
  struct Planes {
    std::array<uint8_t*, 4> data{};
    std::array<int, 4> strides{};
  };

  void describe_colours(AVCodecParameters& coding) const override {
    coding.color_range = first_->color_range;
    coding.color_space = first_->colorspace;
    coding.color_primaries = first_->color_primaries;
    coding.color_trc = first_->color_trc;
    // The grid's turn and profile come first. Some writers give the profile to the tiles alone.
    const AVCodecParameters& tile = *stream_of(0).codecpar;
    for (const auto& list : {std::span(grid_.coded_side_data, grid_.nb_coded_side_data),
                             std::span(tile.coded_side_data, tile.nb_coded_side_data)}) {
      for (const AVPacketSideData& side : list) {
        const bool wanted = side.type == AV_PKT_DATA_ICC_PROFILE ||
                            (side.type == AV_PKT_DATA_DISPLAYMATRIX && list.data() == grid_.coded_side_data);
        if (wanted && av_packet_side_data_get(coding.coded_side_data, coding.nb_coded_side_data, side.type) == nullptr)
          add_side_data(coding, side.type, side.data, side.size);
      }
    }
  }

  [[nodiscard]] const AVStream& stream_of(unsigned tile) const {
    if (grid_.offsets[tile].idx >= group_.nb_streams) throw Error("{}: its tiles are damaged", name_);
    return *group_.streams[grid_.offsets[tile].idx];
  }

  /// Tiles nearly always share their settings, and then one decoder.
  void prepare_decoder(const AVCodecParameters& coding) {
    if (decoder_ && decoder_->codec_id == coding.codec_id &&
        std::ranges::equal(std::span(decoder_->extradata, decoder_->extradata_size),
                           std::span(coding.extradata, coding.extradata_size)))
      return avcodec_flush_buffers(decoder_.get());
    const AVCodec* codec = avcodec_find_decoder(coding.codec_id);
    if (codec == nullptr) throw Error("{}: no decoder for its codec ({})", name_, avcodec_get_name(coding.codec_id));
    decoder_.reset(avcodec_alloc_context3(codec));
    check(avcodec_parameters_to_context(decoder_.get(), &coding), name_);
    decoder_->thread_count = 1;
    decoder_->max_pixels = kMostDecodedPixels;
    check(avcodec_open2(decoder_.get(), codec, nullptr), name_);
  }

  /// Null if it is missing or damaged.
  FramePtr decode(unsigned tile) {
    const AVStream& stream = stream_of(tile);
    const auto packet = coded_.find(stream.index);
    if (packet == coded_.end()) return nullptr;
    prepare_decoder(*stream.codecpar);
    avcodec_send_packet(decoder_.get(), packet->second.get());
    avcodec_send_packet(decoder_.get(), nullptr);
    FramePtr picture(av_frame_alloc());
    return avcodec_receive_frame(decoder_.get(), picture.get()) >= 0 ? std::move(picture) : nullptr;
  }

  /// With its corner at (`left`, `top`), as far as it lies on the canvas.
  void paste(const AVFrame& tile, int left, int top, const Planes& canvas) const {
    const AVPixFmtDescriptor& format = *av_pix_fmt_desc_get(layout_.format);
    for (int plane = 0; plane < av_pix_fmt_count_planes(layout_.format); ++plane) {
      const bool chroma = plane == 1 || plane == 2;
      const int shift_x = chroma ? format.log2_chroma_w : 0, shift_y = chroma ? format.log2_chroma_h : 0;
      const int64_t x = left >> shift_x, y = top >> shift_y, bytes = format.comp[0].step;
      const int64_t first = std::max<int64_t>(x, 0);
      const int64_t end = std::min<int64_t>(x + AV_CEIL_RSHIFT(tile.width, shift_x), canvas.strides[plane] / bytes);
      const int64_t bottom =
          std::min<int64_t>(y + AV_CEIL_RSHIFT(tile.height, shift_y), AV_CEIL_RSHIFT(grid_.height, shift_y));
      for (int64_t row = std::max<int64_t>(y, 0); row < bottom && first < end; ++row) {
        std::copy_n(tile.data[plane] + (row - y) * tile.linesize[plane] + (first - x) * bytes, (end - first) * bytes,
                    canvas.data[plane] + row * canvas.strides[plane] + first * bytes);
      }
    }
  }

  InputPtr input_;
  const AVStreamGroup& group_;
  const AVStreamGroupTileGrid& grid_;
  std::string name_;
  std::map<int, PacketPtr> coded_;  ///< By stream.
  CodecPtr decoder_;
  FramePtr first_;
  bool done_ = false;
};

}  // namespace

std::unique_ptr<PictureSource> open_tile_source(InputPtr& input, const std::string& name) {
  const AVStreamGroup* grid = primary_grid(*input);
  return grid != nullptr ? std::make_unique<TileSource>(std::move(input), *grid, name) : nullptr;
}

}  // namespace saccade::media
