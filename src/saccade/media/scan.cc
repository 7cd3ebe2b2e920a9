#include "saccade/media/scan.h"

#include <deque>
#include <filesystem>
#include <future>
#include <semaphore>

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

/// Null unless the part gave exactly the pictures that its packets promised.
std::unique_ptr<Digest> decode_part(const Part& part, Decoder& decoder, const VideoInfo& video, bool rough,
                                    const std::vector<TimeSpan>& wanted, std::unique_ptr<Digest> digest) {
  size_t shown = 0;
  for (size_t sent = 0; sent <= part.packets.size() && shown < part.stamps.size(); ++sent) {
    // The first picture is always awaited: it shows that decoding can start here, and how packets become pictures.
    if (shown > 0 && !any_wanted(wanted, part.stamps[shown] - video.lead_in, part.stamps.back() - video.lead_in)) break;
    decoder.send(sent < part.packets.size() ? part.packets[sent].get() : nullptr, {.rough = rough});
    while (shown < part.stamps.size() && decoder.advance()) {
      const Seconds stamp = decoder.time() + decoder.lead_in();
      if (stamp < part.stamps.front() - kStampSlack) continue;  // the part before has it
      if (std::chrono::abs(stamp - part.stamps[shown]) > kStampSlack) return nullptr;
      const Seconds time = part.stamps[shown] - video.lead_in;
      if (any_wanted(wanted, time, time)) {
        Frame frame = decoder.frame();
        frame.time = time;
        frame.index = part.first_frame + shown;
        frame.size = video.size;
        frame.orientation = video.orientation;
        digest->add(frame);
      }
      ++shown;
    }
    if (decoder.take_complaint() || (sent == part.packets.size() && shown < part.stamps.size())) return nullptr;
  }
  digest->seal();
  return digest;
}

/// Nothing if that was all; else the frame from which the file must be read in order.
std::optional<int64_t> scan_parts(const std::string& location, const ReaderOptions& options, const VideoInfo& video,
                                  const std::vector<TimeSpan>& wanted, const DigestMaker& make_digest) {
  Demuxer demuxer(location, options.rate, options.stop);
  Divider divider(demuxer, video.lead_in);
  std::counting_semaphore<> idle(options.threads);
  const auto work = [&](Part&& part, std::unique_ptr<Decoder> decoder, std::unique_ptr<Digest> digest) {
    const std::shared_ptr<void> turn(nullptr, [&](void*) { idle.release(); });
    const Part own = std::move(part);  // freed here, rather than when its result is taken
    return decode_part(own, *decoder, video, options.rough, wanted, std::move(digest));
  };
  std::deque<std::pair<int64_t, std::future<std::unique_ptr<Digest>>>> running;
  const auto deliver_until = [&](size_t left) {
    for (; !running.empty(); running.pop_front()) {
      if (running.size() <= left && running.front().second.wait_for(0s) != std::future_status::ready) break;
      const std::unique_ptr<Digest> digest = running.front().second.get();
      if (!digest) return false;
      digest->deliver();
    }
    return true;
  };
  while (std::optional<Part> part = divider.next()) {
    const int64_t first_frame = part->first_frame;
    const Seconds start = part->stamps.front() - video.lead_in;
    if (wanted_from(wanted, start) == nullptr) break;
    if (first_frame > 0 && !any_wanted(wanted, start, part->stamps.back() - video.lead_in)) continue;
    if (!deliver_until(2 * options.threads)) return running.front().first;
    idle.acquire();
    running.emplace_back(first_frame, std::async(std::launch::async, work, std::move(*part),
                                                 std::make_unique<Decoder>(demuxer, 1, ""), make_digest()));
  }
  if (!deliver_until(0)) return running.front().first;
  return demuxer.stopped() ? std::nullopt : divider.irregular_from();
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

  std::unique_ptr<Digest> digest;
  const auto deliver = [&] {
    if (!digest) return;
    digest->seal();
    std::exchange(digest, nullptr)->deliver();
  };
  while (const std::optional<Frame> frame = reader_.next()) {
    if (wanted_from(wanted, frame->time) == nullptr) break;
    if (frame->index < *from || !any_wanted(wanted, frame->time, frame->time)) continue;
    if (!digest) digest = make_digest();
    digest->add(*frame);
    constexpr int64_t kRun = 64;
    if (frame->index % kRun == kRun - 1) deliver();
  }
  deliver();
  return reader_.tally().warnings;
}

}  // namespace saccade::media
