#include "saccade/library/differences.h"

#include <Eigen/Core>
#include <numeric>

#include "saccade/base/error.h"
#include "saccade/base/text.h"
#include "saccade/library/match/compare.h"
#include "saccade/library/match/edits.h"
#include "saccade/library/match/sharpness.h"
#include "saccade/library/resources.h"
#include "saccade/library/traits.h"
#include "saccade/media/frame_at.h"
#include "saccade/media/video_reader.h"

namespace saccade::library {
namespace {

using Phrases = std::vector<std::string>;

constexpr Seconds kNoticeableLength = 0.5s;  // under that, containers and encoders disagree by themselves

/// Compares a file with the kept one, step by step.
class DifferenceFinder {
 public:
  DifferenceFinder(Library& library, const Entry& kept, const Entry& own) : library_(library), kept_(kept), own_(own) {
    segment_ = {.query = {0s, own.location.duration}, .candidate = {0s, kept.location.duration}};
  }

  Differences run(bool enlarged) {
    const Seconds more = own_.location.duration - kept_.location.duration;
    if (abs(more) >= kNoticeableLength)
      note(std::format("is {:.1f} s {}", abs(more).count(), more > 0s ? "longer" : "shorter"));
    const bool aligned = compare_footage();
    found_.relation.lead = in_kept(0s);
    compare_sound();
    if (own_.fields.get<bool>("colour") != kept_.fields.get<bool>("colour"))
      note(own_.fields.get<bool>("colour") == true ? "is in colour" : "has less colour");
    if (aligned) compare_pictures(enlarged);
    if (own_.fields.contains("flawed")) found_.phrases.emplace_back("is damaged");
    if (enlarged && !found_.kept_is_sharpened) {
      found_.phrases.emplace_back("has more pixels, but seems to be an enlargement");
    } else if (own_.number("clarity") != kept_.number("clarity")) {
      found_.phrases.emplace_back(own_.number("clarity") > kept_.number("clarity") ? "has more pixels"
                                                                                   : "has fewer pixels");
    }
    std::ranges::stable_sort(found_.relation.moments, {}, &Moment::time);
    found_.relation.lesser = !found_.relation.derived.empty() && !has_its_own_ && !kept_.fields.contains("flawed");
    return std::move(found_);
  }

 private:
  /// Of something that the kept file cannot stand in for.
  void note(std::string phrase) {
    found_.phrases.push_back(std::move(phrase));
    has_its_own_ = true;
  }

  [[nodiscard]] Seconds in_kept(Seconds time) const {
    return segment_.candidate.start + (time - segment_.query.start) * segment_.speed;
  }

  /// Notes them as moments, and gives the first few as text.
  std::string list(std::span<const TimeSpan> spans, const char* what) {
    constexpr size_t kMostNamed = 4, kMostMoments = 50;
    Phrases named;
    for (const auto [start, end] : spans.first(std::min(spans.size(), kMostMoments))) {
      found_.relation.moments.push_back({start, std::max<Seconds>(0s, in_kept(start)), what});
      if (named.size() == kMostNamed) named.emplace_back("later");
      if (named.size() < kMostNamed) named.push_back(clock_text(start) + (end > start ? " to " + clock_text(end) : ""));
    }
    return join(named, ", ");
  }

  /// By the library's thumbnails, which files of one resource share. False if they do not match.
  bool compare_footage() {
    if (kept_.location.resource == own_.location.resource) return true;
    const auto view_of = [&](const Entry& file) {
      return read_view(library_.database(), main_view_of(library_.database(), file.location.resource)).view;
    };
    const match::View own = view_of(own_), stored = view_of(kept_);
    std::vector<size_t> keyframes(own.keyframes.size());
    std::iota(keyframes.begin(), keyframes.end(), 0);
    const auto comparison = match::compare(
        own, stored, match::match_keyframes(own, keyframes, stored, library_.descriptor().traits().worth_comparing));
    if (!comparison) return false;
    segment_ = comparison->longest();
    const match::Warp& warp = segment_.warp;
    if (comparison->has("mirrored")) found_.phrases.emplace_back("is the mirror image");
    constexpr double kWholePicture = 0.95;
    if (warp.shared_area() < kWholePicture)
      note(warp.overlap().area() < warp.inverse().overlap().area() ? "is cropped" : "shows more of the picture");
    if (const std::vector<TimeSpan> spans = unshared_spans(own, stored, comparison->segments); !spans.empty())
      note("has footage of its own at " + list(spans, "footage"));
    return true;
  }

  match::SoundPrint sound_of(const Entry& file) {
    std::optional<Traits> traits = read_traits(library_.database(), file.location.id);
    if (traits && !traits->sound.empty()) return std::move(traits->sound);
    return sound_print_of(file.location.path, true, library_.context().stop);
  }

  void compare_sound() {
    // A dub keeps the music, and differs only where people speak.
    constexpr double kLeastShare = 0.1, kSameSpeed = 0.02;
    if (own_.fields.get<bool>("sound") != true || kept_.fields.get<bool>("sound") != true) return;
    const auto [spans, share] = match::sound_difference(sound_of(own_), sound_of(kept_), in_kept(0s));
    if (spans.empty()) return;
    const std::string times = list(spans, "sound");
    note(share > 1 - kLeastShare ? "has other sound" : "has other sound at " + times);
    // A fingerprint does not outlive a change of speed.
    found_.relation.version = share >= kLeastShare && std::abs(segment_.speed - 1) < kSameSpeed;
  }

  [[nodiscard]] std::vector<match::FrameComparison> sample_both() const {
    constexpr int kMoments = 6;
    constexpr Seconds kSlack = 0.2s;  // of the thumbnails' alignment
    const StopFlag* const stop = library_.context().stop;
    const int count = own_.location.duration > 0s ? kMoments : 1;
    std::vector<match::FrameComparison> moments;
    for (int i = 0; i < count; ++i) {
      const std::optional<Frame> own =
          media::frame_at(own_.location.path, segment_.query.start + segment_.query.length() * (i + 0.5) / count, stop);
      if (!own) return {};
      std::vector<Frame> others;
      const Seconds there = in_kept(own->time);
      media::play_span(
          kept_.location.path, {std::max<Seconds>(0s, there - kSlack), there + kSlack},
          [&](const Frame& frame) { others.push_back(frame); }, stop);
      if (others.empty()) return {};
      moments.push_back({*own, std::move(others)});
    }
    return moments;
  }

  void compare_pictures(bool enlarged) {
    const std::vector<match::FrameComparison> moments = sample_both();
    if (moments.empty()) return;
    const auto in_pixels = [](const Box& part, const Entry& file) {
      const Box window = file.window();
      return part.stretched(window.width(), window.height())
          .moved({window.left, window.top})
          .stretched(file.number("width"), file.number("height"));
    };
    const match::Warp& warp = segment_.warp;
    const match::SharedPart part{in_pixels(warp.inverse().overlap(), own_), in_pixels(warp.overlap(), kept_),
                                 warp.mirrored()};
    constexpr double kShortestSide = 32;
    if (std::min({part.own.width(), part.own.height(), part.other.width(), part.other.height()}) < kShortestSide)
      return;
    const match::Edits edits = find_edits(moments, part);

    std::vector<TimeSpan> spans;
    spans.reserve(edits.differing.size());
    for (const Seconds time : edits.differing) spans.push_back({time, time});
    const std::string times = list(spans, edits.subtitles ? "subtitles" : "picture");
    if (!spans.empty())
      note(edits.subtitles ? "differs in the subtitles in its picture" : "differs in its picture at " + times);
    found_.relation.version = found_.relation.version || edits.subtitles;
    if (edits.recoloured && own_.fields.get<bool>("colour") == kept_.fields.get<bool>("colour"))
      note("has other colours or brightness");
    // Its borders were not compared, and may hold a caption.
    if (own_.window().area() < kept_.window().area() - 0.05) note("has borders");
    if (moments[0].own.duration < 0.9 * moments[0].others[0].duration && own_.location.duration > 0s)
      note("has more frames a second");
    if (edits.mark) describe_mark(*edits.mark);
    judge_descent(edits, enlarged);
  }

  void describe_mark(const match::Edits::Mark& mark) {
    using enum match::Edits::Mark::Side;
    if (mark.side == kOwn) found_.phrases.push_back("has a watermark at the " + mark.place);
    if (mark.side == kOther) note("lacks the kept file's watermark at the " + mark.place);
    if (mark.side == kUnknown) note("differs at the " + mark.place + " of its picture");
    found_.kept_is_derived = mark.side == kOther;
  }

  /// Coding and scaling only lose detail, so a source has all that its copy has, and the copy not all of the source's.
  void judge_descent(const match::Edits& edits, bool enlarged) {
    // Over the upper bounds, the one that seems to be the source was sharpened.
    constexpr double kLeastHeld = 0.9, kMostHeld = 1.05, kMostHeldWhenShrunk = 1.1, kMostHeldWhenEnlarged = 1.17;
    constexpr double kOneWay = 0.02, kSameSize = 0.04, kLeastEnlargement = 0.33;  // the last two are logarithms
    const auto [held, kept_held] = edits.at_smaller_size;
    const match::Edits::Detail& large = edits.at_larger_size;
    const double growth = std::log(own_.number("clarity") / kept_.number("clarity")), lead = held - kept_held;
    const bool lighter = own_.location.facts.bytes < kept_.location.facts.bytes,
               same_size = std::abs(growth) < kSameSize;
    const bool marked = edits.mark && edits.mark->side == match::Edits::Mark::Side::kOwn;
    // At the larger size, an enlargement has little detail that its source cannot explain, and a source has much.
    constexpr double kLossByGrowth = 0.36, kLeastExplained = 0.72, kMargin = 0.04, kAlikeWhenSmall = 0.88;
    const double explained =
        large.own_held * large.other_held - std::max(kLeastExplained, 1 - kLossByGrowth * std::abs(growth));
    const bool only_enlarged = std::abs(growth) >= kLeastEnlargement && explained >= 0 &&
                               std::max(held, kept_held) <= kMostHeldWhenEnlarged &&
                               (growth > 0 ? lead : -lead) > kOneWay;
    found_.kept_is_enlarged = only_enlarged && growth < 0;
    found_.kept_is_sharpened = growth > 0 && held * kept_held >= kAlikeWhenSmall && explained < -kMargin;
    if (!marked && same_size && kept_held >= kLeastHeld && kept_held <= kMostHeld && lead < -kOneWay)
      found_.kept_is_derived = true;

    std::vector<std::string>& derived = found_.relation.derived;
    if (enlarged && only_enlarged) derived.emplace_back("enlarged");
    if (growth <= -kSameSize && lighter && held >= kLeastHeld && held <= kMostHeldWhenShrunk && lead > -kOneWay / 2 &&
        (explained < 0 || (lead > kOneWay && held <= kMostHeld)))
      derived.emplace_back("shrunk");
    const bool faithful = same_size && held >= kLeastHeld && held <= kMostHeld;
    if (faithful && lighter && lead > kOneWay) derived.emplace_back("re-encoded");
    if (marked && (!derived.empty() || (faithful && !segment_.warp.mirrored()))) derived.emplace_back("watermarked");
    if (segment_.warp.mirrored() && !derived.empty()) derived.emplace_back("mirrored");
  }

  Library& library_;
  const Entry &kept_, &own_;
  match::Segment segment_;  ///< The longest that they share.
  Differences found_;
  bool has_its_own_ = false;
};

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

Differences content_differences(Library& library, ComparedFile& kept, ComparedFile& other, bool enlarged) {
  Differences found = DifferenceFinder(library, kept.entry(), other.entry()).run(enlarged);
  if (const int pages = other.inventory().pages; pages > 1) {
    found.phrases.insert(found.phrases.begin(), std::format("has {} pages", pages));
    found.relation.lesser = false;
  }
  if (!found.phrases.empty()) return found;
  const bool comparable =
      kept.inventory().kind != media::Inventory::Kind::kOther && kept.inventory().kind == other.inventory().kind;
  found.phrases = {found.relation.lesser ? "has less detail"
                   : comparable          ? "looks alike, but is edited or encoded differently"
                                         : "has other bytes, and these formats cannot be compared exactly"};
  return found;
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
