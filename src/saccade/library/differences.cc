#include "saccade/library/differences.h"

#include <Eigen/Core>
#include <numeric>

#include "saccade/base/error.h"
#include "saccade/base/text.h"
#include "saccade/library/match/compare.h"
#include "saccade/library/match/sharpness.h"
#include "saccade/library/resources.h"
#include "saccade/media/frame_at.h"
#include "saccade/media/loudness.h"

namespace saccade::library {
namespace {

using Phrases = std::vector<std::string>;

constexpr Seconds kNoticeableLength = 0.5s;  // under that, containers and encoders disagree by themselves

/// Whether `part` is silent, or rises and falls as `whole` does after some shift.
bool is_heard_in(const std::vector<float>& part, const std::vector<float>& whole) {
  constexpr float kSilence = 1e-3F, kLeastCorrelation = 0.85F, kEven = 0.05F;
  const Eigen::Map<const Eigen::ArrayXf> a(part.data(), std::ssize(part)), b(whole.data(), std::ssize(whole));
  if ((a < kSilence).all()) return true;
  if ((b < kSilence).all()) return false;
  const Eigen::Index reach = std::min(a.size(), b.size()) / 8;
  const Eigen::Index first = std::min<Eigen::Index>(0, b.size() - a.size()) - reach;
  for (Eigen::Index shift = first; shift <= std::max<Eigen::Index>(0, b.size() - a.size()) + reach; ++shift) {
    const Eigen::Index start = std::max<Eigen::Index>(0, -shift), count = std::min(a.size(), b.size() - shift) - start;
    const auto x = a.segment(start, count), y = b.segment(start + shift, count);
    const Eigen::ArrayXf u = x / (x.mean() + 1e-9F) - 1, v = y / (y.mean() + 1e-9F) - 1;
    // Two even sounds have nothing else to differ in.
    const float even = kEven * kEven;
    if ((u * v).mean() + even >= kLeastCorrelation * std::sqrt((u.square().mean() + even) * (v.square().mean() + even)))
      return true;
  }
  return false;
}

void compare_sound(const Entry& kept, const Entry& other, Phrases& phrases) {
  constexpr Seconds kListenedTo = 5min;  // decoding all of a film's sound would hold up the list
  if (kept.fields.get<bool>("sound") != true || other.fields.get<bool>("sound") != true) return;
  if (!is_heard_in(media::loudness_of(other.location.path, kListenedTo),
                   media::loudness_of(kept.location.path, kListenedTo)))
    phrases.emplace_back("has other sound");
}

/// By the library's thumbnails. Files of one resource share theirs.
void compare_footage(Library& library, const Entry& kept, const Entry& other, Phrases& phrases) {
  constexpr size_t kMostSpans = 4;
  if (kept.location.resource == other.location.resource) return;
  const auto view_of = [&](const Entry& file) {
    return read_view(library.database(), main_view_of(library.database(), file.location.resource)).view;
  };
  const match::View own = view_of(other), stored = view_of(kept);
  std::vector<size_t> keyframes(own.keyframes.size());
  std::iota(keyframes.begin(), keyframes.end(), 0);
  const auto comparison = match::compare(
      own, stored, match::match_keyframes(own, keyframes, stored, library.descriptor().traits().worth_comparing));
  if (!comparison) return;
  if (comparison->has("mirrored")) phrases.emplace_back("is the mirror image");
  if (comparison->has("cropped")) {
    const match::Warp& warp = comparison->longest().warp;
    phrases.emplace_back(warp.overlap().area() < warp.inverse().overlap().area() ? "is cropped"
                                                                                 : "shows more of the picture");
  }
  Phrases spans;
  for (const auto [start, end] : unshared_spans(own, stored, comparison->segments))
    spans.push_back(std::format("{} to {}", clock_text(start), clock_text(end)));
  if (spans.size() > kMostSpans) {
    spans.resize(kMostSpans);
    spans.emplace_back("later");
  }
  if (!spans.empty()) phrases.push_back("has footage of its own at " + join(spans, ", "));
}

match::FrameSample sample_of(const Entry& file, const StopFlag* stop) {
  const std::vector<double> shares = file.location.duration > 0s ? std::vector{0.25, 0.5, 0.75} : std::vector{0.0};
  match::FrameSample sample{.window = file.window()};
  for (const double share : shares) {
    const std::optional<Frame> frame = media::frame_at(file.location.path, file.location.duration * share, stop);
    if (!frame) throw Error("{}: cannot be read again", file.location.path.string());
    sample.frames.push_back(*frame);
  }
  return sample;
}

}  // namespace

Phrases content_differences(Library& library, ComparedFile& kept, ComparedFile& other, bool enlarged) {
  const Entry &theirs = kept.entry(), &own = other.entry();
  Phrases phrases;
  if (const int pages = other.inventory().pages; pages > 1) phrases.push_back(std::format("has {} pages", pages));
  if (const Seconds more = own.location.duration - theirs.location.duration; abs(more) >= kNoticeableLength)
    phrases.push_back(std::format("is {:.1f} s {}", abs(more).count(), more > 0s ? "longer" : "shorter"));
  compare_footage(library, theirs, own, phrases);
  compare_sound(theirs, own, phrases);
  if (own.fields.contains("flawed")) phrases.emplace_back("is damaged");
  if (own.fields.get<bool>("colour") != theirs.fields.get<bool>("colour"))
    phrases.emplace_back(own.fields.get<bool>("colour") == true ? "is in colour" : "has less colour");
  if (enlarged) {
    phrases.emplace_back("has more pixels, but seems to be an enlargement");
  } else if (own.number("clarity") != theirs.number("clarity")) {
    phrases.emplace_back(own.number("clarity") > theirs.number("clarity") ? "has more pixels" : "has fewer pixels");
  }
  if (!phrases.empty()) return phrases;
  if (kept.inventory().kind == media::Inventory::Kind::kOther || kept.inventory().kind != other.inventory().kind)
    return {"has other bytes, and these formats cannot be compared exactly"};
  return {"looks alike, but is edited or encoded differently"};
}

bool is_enlargement(const Entry& larger, const Entry& smaller, const StopFlag* stop) try {
  constexpr double kLeastFactor = 1.2;  // closer sizes differ too little in detail to tell
  const bool same_footage = abs(larger.location.duration - smaller.location.duration) < kNoticeableLength &&
                            !larger.fields.contains("cropped") && !smaller.fields.contains("cropped");
  return same_footage && larger.number("clarity") >= kLeastFactor * smaller.number("clarity") &&
         match::is_softer(sample_of(larger, stop), sample_of(smaller, stop));
} catch (const Error&) {
  return false;
}

}  // namespace saccade::library
