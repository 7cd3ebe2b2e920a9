#include "saccade/enhance/enhancer.h"

#include "saccade/enhance/zoom.h"
#include "saccade/forecast/forecast_file.h"

namespace saccade::enhance {
namespace {

using forecast::Footprint;
using forecast::Touch;
using Wiring = graph::Wiring<FrameItem>;

constexpr graph::Switch<FrameItem> kInRegion{"in region", &FrameItem::in_region};
constexpr graph::Switch<FrameItem> kExpected{"markers expected", &FrameItem::expected};
constexpr graph::Switch<FrameItem> kRidged{"ridges", &FrameItem::ridged};
constexpr graph::Switch<FrameItem> kLost{"lost", &FrameItem::lost};
constexpr graph::Switch<FrameItem> kRegistered{"registered", &FrameItem::registered};

template <template <class> class Kind>
class Stage : public Kind<FrameItem> {
 public:
  explicit Stage(Enhancer::State& of) : state(of), options(of.options) {}

 protected:
  [[nodiscard]] float gain() const { return options.bright_metal ? 1 : -1; }

  Enhancer::State& state;
  const EnhancerOptions& options;
};
using FeatureStage = Stage<graph::Operator>;
using ImageStage = Stage<graph::ImageOperator>;

/// Costs in proportion to the part of the frame that is searched.
class RegionStage : public ImageStage {
 public:
  using ImageStage::ImageStage;
  [[nodiscard]] double size(const FrameItem& item) const override { return item.region.size.area() / 1e6; }
};

Touch region_touch(std::string_view name, const FrameItem& item) {
  return {name, sizeof(float) * item.region.size.area()};
}

Touch frame_touch(Size part) {
  constexpr int kStraddled = 32;  // samples in a cache line
  return {"frame", sizeof(uint16_t) * (part.width + kStraddled) * part.height, true};
}

class Smooth final : public RegionStage {
 public:
  using RegionStage::RegionStage;
  [[nodiscard]] std::string_view name() const override { return "smooth"; }
  [[nodiscard]] Wiring wiring() const override {
    return {
        .reads = {&FrameItem::frame, &FrameItem::region}, .writes = {&FrameItem::smoothed}, .varies_with = kInRegion};
  }
  [[nodiscard]] Footprint footprint(const FrameItem& item) const override {
    return {{frame_touch(item.region.size), region_touch("smoothed", item)}};
  }
  void run(FrameItem& item, graph::Stripes& stripes) override {
    state.smoothed.cover(item.region);
    smooth(item.frame.planes[0], gain(), options.geometry.blur(), options.kernels, stripes, state.smoothed);
    item.smoothed = &state.smoothed;
  }
};

class MeasureRegion final : public FeatureStage {
 public:
  using FeatureStage::FeatureStage;
  [[nodiscard]] std::string_view name() const override { return "survey"; }
  [[nodiscard]] Wiring wiring() const override {
    return {
        .reads = {&FrameItem::smoothed}, .writes = {&FrameItem::noise, &FrameItem::ridged}, .varies_with = kInRegion};
  }
  void process(FrameItem& item) override {
    const RegionStatistics found = measure_region(*item.smoothed, options.geometry, options.markers.ridges);
    item.noise = found.noise;
    bool& on = ridged_[item.in_region];
    on = found.ridged > (on ? options.markers.ridges.off_share : options.markers.ridges.on_share);
    item.ridged = on;
  }

 private:
  std::array<bool, 2> ridged_{};
};

class DetectRidges final : public RegionStage {
 public:
  using RegionStage::RegionStage;
  [[nodiscard]] std::string_view name() const override { return "ridges"; }
  [[nodiscard]] Wiring wiring() const override {
    return {.reads = {&FrameItem::smoothed}, .writes = {&FrameItem::ridges}, .when = kRidged, .varies_with = kInRegion};
  }
  [[nodiscard]] Footprint footprint(const FrameItem& item) const override {
    return {{region_touch("smoothed", item), region_touch("ridges", item)}};
  }
  void run(FrameItem& item, graph::Stripes& stripes) override {
    detect_ridges(*item.smoothed, options.geometry, options.kernels, stripes, state.ridges);
    item.ridges = &state.ridges;
  }
};

class ExtractMarkers final : public RegionStage {
 public:
  using RegionStage::RegionStage;
  [[nodiscard]] std::string_view name() const override { return "markers"; }
  [[nodiscard]] Wiring wiring() const override {
    return {.reads = {&FrameItem::smoothed, &FrameItem::ridges, &FrameItem::noise},
            .writes = {&FrameItem::blobs},
            .varies_with = kInRegion};
  }
  [[nodiscard]] Footprint footprint(const FrameItem& item) const override {
    if (!item.ridged) return {{region_touch("smoothed", item)}};
    return {{region_touch("smoothed", item), region_touch("ridges", item)}};
  }
  void run(FrameItem& item, graph::Stripes& stripes) override {
    item.blobs = find_blobs(*item.smoothed, item.ridges, item.noise, options.geometry, options.markers.blobs,
                            options.kernels, stripes);
  }
};

class SelectPairs final : public FeatureStage {
 public:
  using FeatureStage::FeatureStage;
  [[nodiscard]] std::string_view name() const override { return "couples"; }
  [[nodiscard]] Wiring wiring() const override {
    return {.reads = {&FrameItem::blobs}, .writes = {&FrameItem::pairs}, .varies_with = kInRegion};
  }
  void process(FrameItem& item) override {
    const std::optional<MarkerPair>& known = state.tracker.markers();
    if (known || !options.given) {
      item.pairs = select_pairs(item.blobs, options.geometry, known, options.markers.pairs);
      return;
    }
    // Until they are confirmed, only the blobs nearest to where they were last seen will do.
    MarkerPair& last = last_ ? *last_ : last_.emplace(*options.given);
    const double reach = seen_ ? options.geometry.longest_step : 2.0 * options.geometry.ring();
    const auto off = [&](const MarkerPair& pair) { return steps_between(last, pair.facing(last)).second; };
    std::vector<Blob> near;
    std::ranges::copy_if(item.blobs, std::back_inserter(near), [&](const Blob& blob) {
      return std::min(length(blob.centre - last.first.centre), length(blob.centre - last.second.centre)) <= reach;
    });
    const std::vector<MarkerPair> pairs = select_pairs(near, options.geometry, last, options.markers.pairs);
    if (pairs.empty()) return;
    item.pairs = {seen_ ? pairs.front() : std::ranges::min(pairs, {}, off)};
    last = item.pairs.front().facing(last);
    seen_ = true;
  }

 private:
  std::optional<MarkerPair> last_;  ///< Of the given markers.
  bool seen_ = false;
};

class Register final : public FeatureStage {
 public:
  using FeatureStage::FeatureStage;
  [[nodiscard]] std::string_view name() const override { return "register"; }
  [[nodiscard]] Wiring wiring() const override {
    return {
        .reads = {&FrameItem::smoothed, &FrameItem::pairs}, .writes = {&FrameItem::matches}, .varies_with = kInRegion};
  }
  void process(FrameItem& item) override {
    item.matches =
        register_pairs(*item.smoothed, item.pairs, state.tracker.tracks(), options.geometry, options.markers.pairs);
  }
};

std::vector<WireMap> wire_maps_of(const FrameItem& item, const EnhancerOptions& options) {
  std::vector<WireMap> wire_maps;
  wire_maps.reserve(item.pairs.size());
  for (const MarkerPair& pair : item.pairs)
    wire_maps.push_back(WireMap::of(*item.smoothed, pair, options.geometry, options.markers.wire));
  return wire_maps;
}

class CheckWire final : public FeatureStage {
 public:
  using FeatureStage::FeatureStage;
  [[nodiscard]] std::string_view name() const override { return "wire"; }
  [[nodiscard]] Wiring wiring() const override {
    return {.reads = {&FrameItem::smoothed, &FrameItem::pairs},
            .writes = {&FrameItem::wire_maps},
            .varies_with = kInRegion};
  }
  void process(FrameItem& item) override { item.wire_maps = wire_maps_of(item, options); }
};

class Verify final : public FeatureStage {
 public:
  using FeatureStage::FeatureStage;
  [[nodiscard]] std::string_view name() const override { return "verify"; }
  [[nodiscard]] Wiring wiring() const override {
    return {.reads = {&FrameItem::matches, &FrameItem::wire_maps}, .writes = {&FrameItem::lost}, .when = kInRegion};
  }
  void process(FrameItem& item) override { item.lost = !state.tracker.keeps_markers(item.matches, item.wire_maps); }
};

/// The steps so far, once more and on the whole frame, so that a jolt loses no frame.
class SearchAgain final : public ImageStage {
 public:
  using ImageStage::ImageStage;
  [[nodiscard]] std::string_view name() const override { return "search again"; }
  [[nodiscard]] Wiring wiring() const override { return {.when = kLost}; }
  [[nodiscard]] double size(const FrameItem& /*item*/) const override { return options.frame.area() / 1e6; }
  [[nodiscard]] Footprint footprint(const FrameItem& /*item*/) const override {
    const FrameItem whole{.region = {.size = options.frame}};
    const Touch smoothed = region_touch("smoothed", whole), ridges = region_touch("ridges", whole);
    return {{frame_touch(options.frame), smoothed}, {smoothed, ridges}, {smoothed, ridges}};
  }
  void run(FrameItem& item, graph::Stripes& stripes) override {
    const MarkerGeometry& geometry = options.geometry;
    RegionImage& smoothed = state.smoothed;
    smoothed.cover({.size = options.frame});
    smooth(item.frame.planes[0], gain(), geometry.blur(), options.kernels, stripes, smoothed);
    detect_ridges(smoothed, geometry, options.kernels, stripes, state.ridges);
    const float noise = measure_region(smoothed, geometry, options.markers.ridges).noise;
    item.blobs = find_blobs(smoothed, &state.ridges, noise, geometry, options.markers.blobs, options.kernels, stripes);
    item.pairs = select_pairs(item.blobs, geometry, state.tracker.markers(), options.markers.pairs);
    item.matches = register_pairs(smoothed, item.pairs, state.tracker.tracks(), geometry, options.markers.pairs);
    item.wire_maps = wire_maps_of(item, options);
  }
};

class TrackMarkers final : public FeatureStage {
 public:
  using FeatureStage::FeatureStage;
  [[nodiscard]] std::string_view name() const override { return "follow"; }
  [[nodiscard]] Wiring wiring() const override {
    return {.reads = {&FrameItem::matches, &FrameItem::wire_maps},
            .writes = {&FrameItem::registered, &FrameItem::markers},
            .varies_with = kExpected};
  }
  void prepare(FrameItem& item) override { item.expected = state.tracker.expects_markers(); }
  void process(FrameItem& item) override {
    const std::optional<MarkerPair> markers = state.tracker.update(item.frame, item.matches, item.wire_maps);
    item.registered = markers.has_value();
    item.markers = markers.value_or(MarkerPair());
  }
};

class EstimateRegion final : public FeatureStage {
 public:
  using FeatureStage::FeatureStage;
  [[nodiscard]] std::string_view name() const override { return "region"; }
  [[nodiscard]] Wiring wiring() const override {
    return {.reads = {&FrameItem::markers}, .writes = {&FrameItem::next_region}};
  }
  void prepare(FrameItem& item) override {
    item.in_region = next_.has_value();
    item.region = next_.value_or(Region{.size = options.frame});
  }
  void process(FrameItem& item) override { next_ = item.next_region = state.tracker.region(); }

 private:
  std::optional<Region> next_;
};

Touch canvas_touch(std::string_view name, const EnhancerOptions& options) {
  return {name, sizeof(float) * options.side * options.side / 4};
}

class Integrate final : public ImageStage {
 public:
  using ImageStage::ImageStage;
  [[nodiscard]] std::string_view name() const override { return "integrate"; }
  [[nodiscard]] Wiring wiring() const override {
    return {.reads = {&FrameItem::frame, &FrameItem::markers}, .writes = {&FrameItem::canvas}, .when = kRegistered};
  }
  [[nodiscard]] double size(const FrameItem& /*item*/) const override { return options.side * options.side / 1e6; }
  [[nodiscard]] Footprint footprint(const FrameItem& /*item*/) const override {
    constexpr int kGrain = 32;  // so that it seldom changes
    const std::optional<MarkerPair>& markers = state.tracker.markers();
    const int seen = static_cast<int>(state.integrator.span_for(markers ? markers->distance() : 0)) / kGrain * kGrain;
    return {{frame_touch({seen, seen}), canvas_touch("means", options), canvas_touch("counts", options)}};
  }
  void run(FrameItem& item, graph::Stripes& stripes) override {
    state.integrator.add(item.frame.planes[0], gain(), item.markers, options.kernels, stripes);
    item.canvas = &state.integrator.means();
  }
};

class Zoom final : public ImageStage {
 public:
  using ImageStage::ImageStage;
  [[nodiscard]] std::string_view name() const override { return "zoom"; }
  [[nodiscard]] Wiring wiring() const override {
    return {.reads = {&FrameItem::canvas}, .writes = {&FrameItem::picture}, .when = kRegistered};
  }
  [[nodiscard]] double size(const FrameItem& /*item*/) const override { return options.side * options.side / 1e6; }
  [[nodiscard]] Footprint footprint(const FrameItem& /*item*/) const override {
    const Touch backdrop{"backdrop", sizeof(float) * kBackdropCells * options.side / 2};
    return {{backdrop},
            {backdrop, canvas_touch("means", options), {"picture", sizeof(uint16_t) * options.side * options.side}}};
  }
  void run(FrameItem& item, graph::Stripes& stripes) override {
    zoom(*item.canvas, state.integrator.millimetre(), options.kernels, stripes, state.picture);
    item.picture = &state.picture;
  }
};

}  // namespace

Enhancer::Enhancer(const EnhancerOptions& options, graph::Graph<FrameItem>::Source source)
    : state_{options,
             RegionImage(options.frame),
             RegionImage(options.frame),
             MarkerTracker(options.geometry, options.frame, options.strict, options.markers),
             Integrator(options.side / 2, options.memory, options.geometry),
             filled<uint16_t>({options.side, options.side})},
      graph_("enhance", "decode", std::move(source)) {
  graph_.add<Smooth>(state_);
  graph_.add<MeasureRegion>(state_);
  graph_.add<DetectRidges>(state_);
  graph_.add<ExtractMarkers>(state_);
  graph_.add<SelectPairs>(state_);
  graph_.add<CheckWire>(state_);
  graph_.add<Register>(state_);
  graph_.add<Verify>(state_);
  graph_.add<SearchAgain>(state_);
  graph_.add<TrackMarkers>(state_);
  graph_.add<EstimateRegion>(state_);
  graph_.add<Integrate>(state_);
  graph_.add<Zoom>(state_);
}

Point Enhancer::in_picture(Point point, const MarkerObservation& observation) const {
  return state_.integrator.on_canvas(point, observation.first, observation.second) * 2 + Point{0.5, 0.5};
}

forecast::Forecaster built_in_forecaster() {
  constexpr std::string_view kText =
#include "enhance_forecast.json.inc"
      ;
  return forecast::parse_forecast(kText, "the built-in forecast");
}

}  // namespace saccade::enhance
