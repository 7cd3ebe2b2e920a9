#include "saccade/media/scan.h"

#include <filesystem>

#include "saccade/engine/graph.h"
#include "saccade/media/decoder.h"
#include "saccade/media/parts.h"

namespace saccade::media {
namespace {

constexpr Seconds kStampSlack = 0.1ms;

/// The first of `wanted` that is not over by then.
const TimeSpan* wanted_from(const std::vector<TimeSpan>& wanted, Seconds time) {
  const auto found = std::ranges::upper_bound(wanted, time + kStampSlack, {}, &TimeSpan::end);
  return found != wanted.end() ? &*found : nullptr;
}

bool any_wanted(const std::vector<TimeSpan>& wanted, Seconds first, Seconds last) {
  const TimeSpan* next = wanted_from(wanted, first);
  return next != nullptr && next->start <= last + kStampSlack;
}

/// Whether the part gave exactly the pictures that its packets promised.
bool decode_part(const Part& part, Decoder& decoder, const VideoInfo& video, bool rough,
                 const std::vector<TimeSpan>& wanted, Digest& digest) {
  size_t shown = 0;
  for (size_t sent = 0; sent <= part.packets.size() && shown < part.stamps.size(); ++sent) {
    // The first picture is always awaited: it shows that decoding can start here, and how packets become pictures.
    if (shown > 0 && !any_wanted(wanted, part.stamps[shown] - video.lead_in, part.stamps.back() - video.lead_in)) break;
    decoder.send(sent < part.packets.size() ? part.packets[sent].get() : nullptr, {.rough = rough});
    while (shown < part.stamps.size() && decoder.advance()) {
      const Seconds stamp = decoder.time() + decoder.lead_in();
      if (stamp < part.stamps.front() - kStampSlack) continue;  // the part before has it
      if (std::chrono::abs(stamp - part.stamps[shown]) > kStampSlack) return false;
      const Seconds time = part.stamps[shown] - video.lead_in;
      if (any_wanted(wanted, time, time)) {
        Frame frame = decoder.frame();
        frame.time = time;
        frame.index = part.first_frame + shown;
        frame.size = video.size;
        frame.orientation = video.orientation;
        digest.add(frame);
      }
      ++shown;
    }
    if (decoder.take_complaint() || (sent == part.packets.size() && shown < part.stamps.size())) return false;
  }
  digest.seal();
  return true;
}

/// Some consecutive frames on their way through the graph.
struct Batch {
  Part part;
  std::unique_ptr<Decoder> decoder;
  std::unique_ptr<Digest> digest;
};

class DecodePart final : public engine::Operator<Batch> {
 public:
  DecodePart(const VideoInfo& video, bool rough, const std::vector<TimeSpan>& wanted)
      : video_(video), rough_(rough), wanted_(wanted) {}
  [[nodiscard]] std::string_view name() const override { return "decode"; }
  [[nodiscard]] engine::Wiring<Batch> wiring() const override { return {.independent = true}; }
  void process(Batch& batch) override {
    if (!decode_part(batch.part, *batch.decoder, video_, rough_, wanted_, *batch.digest)) batch.digest.reset();
    // Freed here, rather than when its turn comes.
    batch.part.packets.clear();
    batch.decoder.reset();
  }

 private:
  const VideoInfo& video_;
  bool rough_;
  const std::vector<TimeSpan>& wanted_;
};

/// Stops the graph at a batch without a digest.
class Deliver final : public engine::Operator<Batch> {
 public:
  explicit Deliver(engine::Graph<Batch>& graph) : graph_(graph) {}
  [[nodiscard]] std::string_view name() const override { return "deliver"; }
  void process(Batch& batch) override {
    if (batch.digest) return batch.digest->deliver();
    failed_at = batch.part.first_frame;
    graph_.stop();
  }

  std::optional<int64_t> failed_at;

 private:
  engine::Graph<Batch>& graph_;
};

/// Nothing if that was all; else the frame from which the file must be read in order.
std::optional<int64_t> scan_parts(const std::string& location, const ReaderOptions& options, const VideoInfo& video,
                                  const std::vector<TimeSpan>& wanted, const DigestMaker& make_digest) {
  Demuxer demuxer(location, options.rate, options.stop);
  Divider divider(demuxer, video.lead_in);
  engine::Graph<Batch> graph("scan", "divide", [&]() -> std::optional<Batch> {
    while (std::optional<Part> part = divider.next()) {
      const Seconds start = part->stamps.front() - video.lead_in;
      if (wanted_from(wanted, start) == nullptr) break;
      if (part->first_frame > 0 && !any_wanted(wanted, start, part->stamps.back() - video.lead_in)) continue;
      Batch batch{std::move(*part)};
      batch.decoder = std::make_unique<Decoder>(demuxer, 1, "");
      batch.digest = make_digest();
      return batch;
    }
    return std::nullopt;
  });
  graph.add<DecodePart>(video, options.rough, wanted);
  const Deliver& deliver = graph.add<Deliver>(graph);
  graph.run({.readers = options.threads > 1 ? options.threads : 0});
  if (deliver.failed_at) return deliver.failed_at;
  return demuxer.stopped() ? std::nullopt : divider.irregular_from();
}

void scan_in_order(VideoReader& reader, int64_t from, const std::vector<TimeSpan>& wanted,
                   const DigestMaker& make_digest) {
  constexpr int64_t kRun = 64;
  bool ended = false;
  engine::Graph<Batch> graph("scan", "decode", [&]() -> std::optional<Batch> {
    Batch batch;
    while (!ended) {
      const std::optional<Frame> frame = reader.next();
      ended = !frame || wanted_from(wanted, frame->time) == nullptr;
      if (ended || frame->index < from || !any_wanted(wanted, frame->time, frame->time)) continue;
      if (!batch.digest) batch.digest = make_digest();
      batch.digest->add(*frame);
      if (frame->index % kRun == kRun - 1) break;
    }
    if (!batch.digest) return std::nullopt;
    batch.digest->seal();
    return batch;
  });
  graph.add<Deliver>(graph);
  graph.run();
}

}  // namespace

Scan::Scan(std::string location, const ReaderOptions& options)
    : location_(std::move(location)), options_(options), reader_(location_, options) {}

std::vector<std::string> Scan::run(const std::vector<TimeSpan>& wanted, const DigestMaker& make_digest) {
  std::error_code is_a_url;
  const bool divisible = std::filesystem::is_regular_file(location_, is_a_url) && options_.hwaccel.empty() &&
                         reader_.tally().warnings.empty();
  const std::optional<int64_t> from = divisible ? scan_parts(location_, options_, info(), wanted, make_digest) : 0;
  if (!from) return {};
  scan_in_order(reader_, *from, wanted, make_digest);
  return reader_.tally().warnings;
}

}  // namespace saccade::media
