#include "saccade/media/scan.h"

#include <filesystem>

#include "saccade/base/look_ahead.h"
#include "saccade/base/trace.h"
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

/// Some consecutive frames. Without a digest, they could not be decoded on their own.
struct Batch {
  Part part;
  std::unique_ptr<Decoder> decoder;
  std::unique_ptr<Digest> digest;
};

void deliver(Digest& digest) {
  const Trace::Slice slice("scan", "deliver");
  digest.deliver();
}

/// Nothing if that was all; else the frame from which the file must be read in order.
std::optional<int64_t> scan_parts(const std::string& location, const ReaderOptions& options, const VideoInfo& video,
                                  const std::vector<TimeSpan>& wanted, const DigestMaker& make_digest) {
  Demuxer demuxer(location, options.rate, options.stop);
  Divider divider(demuxer, video.lead_in);
  const auto divide = [&]() -> std::optional<Batch> {
    const Trace::Slice slice("scan", "divide");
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
  };
  const auto decode = [&](Batch& batch) {
    const Trace::Slice slice("scan", "decode");
    if (!decode_part(batch.part, *batch.decoder, video, options.rough, wanted, *batch.digest)) batch.digest.reset();
    // Freed here, rather than when its turn comes.
    batch.part.packets.clear();
    batch.decoder.reset();
  };
  for (LookAhead<Batch> batches(options.threads > 1 ? options.threads : 0, divide, decode);
       const auto batch = batches.next();) {
    if (!batch->digest) return batch->part.first_frame;
    deliver(*batch->digest);
  }
  return demuxer.stopped() ? std::nullopt : divider.irregular_from();
}

void scan_in_order(VideoReader& reader, int64_t from, const std::vector<TimeSpan>& wanted,
                   const DigestMaker& make_digest) {
  constexpr int64_t kRun = 64;
  for (bool ended = false; !ended;) {
    std::unique_ptr<Digest> digest;
    for (const Trace::Slice slice("scan", "decode"); !ended;) {
      const std::optional<Frame> frame = reader.next();
      ended = !frame || wanted_from(wanted, frame->time) == nullptr;
      if (ended || frame->index < from || !any_wanted(wanted, frame->time, frame->time)) continue;
      if (!digest) digest = make_digest();
      digest->add(*frame);
      if (frame->index % kRun == kRun - 1) break;
    }
    if (!digest) return;
    digest->seal();
    deliver(*digest);
  }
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
