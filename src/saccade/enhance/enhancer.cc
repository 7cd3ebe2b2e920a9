#include "saccade/enhance/enhancer.h"

#include "saccade/enhance/zoom.h"
#include "saccade/forecast/forecast_file.h"

namespace saccade::enhance {
namespace {

using forecast::Footprint;
using forecast::Touch;
using Wiring = graph::Wiring<Exposure>;

constexpr graph::Switch<Exposure> kInRegion{"in region", &Exposure::in_region};
constexpr graph::Switch<Exposure> kExpected{"markers expected", &Exposure::expected};
constexpr graph::Switch<Exposure> kRidged{"ridges", &Exposure::ridged};
constexpr graph::Switch<Exposure> kLost{"lost", &Exposure::lost};
constexpr graph::Switch<Exposure> kRegistered{"registered", &Exposure::registered};

template <template <class> class Kind>
class Stage : public Kind<Exposure> {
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
  [[nodiscard]] double size(const Exposure& exposure) const override { return exposure.region.size.area() / 1e6; }
};

Touch field_touch(std::string_view name, const Exposure& exposure) {
  return {name, sizeof(float) * exposure.region.size.area()};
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
    return {.reads = {&Exposure::frame, &Exposure::region}, .writes = {&Exposure::smoothed}, .varies_with = kInRegion};
  }
  [[nodiscard]] Footprint footprint(const Exposure& exposure) const override {
    return {{frame_touch(exposure.region.size), field_touch("smoothed", exposure)}};
  }
  void run(Exposure& exposure, graph::Stripes& stripes) override {
    state.smoothed.cover(exposure.region);
    smooth(exposure.frame.planes[0], gain(), options.gauge.blur(), options.kernels, stripes, state.smoothed);
    exposure.smoothed = &state.smoothed;
  }
};

class SurveyRidges final : public FeatureStage {
 public:
  using FeatureStage::FeatureStage;
  [[nodiscard]] std::string_view name() const override { return "survey"; }
  [[nodiscard]] Wiring wiring() const override {
    return {.reads = {&Exposure::smoothed}, .writes = {&Exposure::noise, &Exposure::ridged}, .varies_with = kInRegion};
  }
  void process(Exposure& exposure) override {
    const Survey found = survey(*exposure.smoothed, options.gauge);
    exposure.noise = found.noise;
    // Apart, so that a borderline picture does not flip it on every frame.
    exposure.ridged = ridged_[exposure.in_region] = found.ridged > (ridged_[exposure.in_region] ? 0.006 : 0.018);
  }

 private:
  std::array<bool, 2> ridged_{};
};

class DetectRidges final : public RegionStage {
 public:
  using RegionStage::RegionStage;
  [[nodiscard]] std::string_view name() const override { return "ridges"; }
  [[nodiscard]] Wiring wiring() const override {
    return {.reads = {&Exposure::smoothed}, .writes = {&Exposure::ridges}, .when = kRidged, .varies_with = kInRegion};
  }
  [[nodiscard]] Footprint footprint(const Exposure& exposure) const override {
    return {{field_touch("smoothed", exposure), field_touch("ridges", exposure)}};
  }
  void run(Exposure& exposure, graph::Stripes& stripes) override {
    detect_ridges(*exposure.smoothed, options.gauge, options.kernels, stripes, state.ridges);
    exposure.ridges = &state.ridges;
  }
};

class ExtractMarkers final : public RegionStage {
 public:
  using RegionStage::RegionStage;
  [[nodiscard]] std::string_view name() const override { return "markers"; }
  [[nodiscard]] Wiring wiring() const override {
    return {.reads = {&Exposure::smoothed, &Exposure::ridges, &Exposure::noise},
            .writes = {&Exposure::spots},
            .varies_with = kInRegion};
  }
  [[nodiscard]] Footprint footprint(const Exposure& exposure) const override {
    if (!exposure.ridged) return {{field_touch("smoothed", exposure)}};
    return {{field_touch("smoothed", exposure), field_touch("ridges", exposure)}};
  }
  void run(Exposure& exposure, graph::Stripes& stripes) override {
    exposure.spots =
        find_spots(*exposure.smoothed, exposure.ridges, exposure.noise, options.gauge, options.kernels, stripes);
  }
};

class SelectCouples final : public FeatureStage {
 public:
  using FeatureStage::FeatureStage;
  [[nodiscard]] std::string_view name() const override { return "couples"; }
  [[nodiscard]] Wiring wiring() const override {
    return {.reads = {&Exposure::spots}, .writes = {&Exposure::couples}, .varies_with = kInRegion};
  }
  void process(Exposure& exposure) override {
    exposure.couples = select_couples(exposure.spots, options.gauge, state.follower.markers());
  }
};

class Register final : public FeatureStage {
 public:
  using FeatureStage::FeatureStage;
  [[nodiscard]] std::string_view name() const override { return "register"; }
  [[nodiscard]] Wiring wiring() const override {
    return {
        .reads = {&Exposure::smoothed, &Exposure::couples}, .writes = {&Exposure::matches}, .varies_with = kInRegion};
  }
  void process(Exposure& exposure) override {
    exposure.matches = register_couples(*exposure.smoothed, exposure.couples, state.follower.trails(), options.gauge);
  }
};

std::vector<Strip> strips_of(const Exposure& exposure, const Gauge& gauge) {
  std::vector<Strip> strips;
  strips.reserve(exposure.couples.size());
  for (const Couple& couple : exposure.couples) strips.push_back(Strip::of(*exposure.smoothed, couple, gauge));
  return strips;
}

class CheckWire final : public FeatureStage {
 public:
  using FeatureStage::FeatureStage;
  [[nodiscard]] std::string_view name() const override { return "wire"; }
  [[nodiscard]] Wiring wiring() const override {
    return {
        .reads = {&Exposure::smoothed, &Exposure::couples}, .writes = {&Exposure::strips}, .varies_with = kInRegion};
  }
  void process(Exposure& exposure) override { exposure.strips = strips_of(exposure, options.gauge); }
};

class Verify final : public FeatureStage {
 public:
  using FeatureStage::FeatureStage;
  [[nodiscard]] std::string_view name() const override { return "verify"; }
  [[nodiscard]] Wiring wiring() const override {
    return {.reads = {&Exposure::matches, &Exposure::strips}, .writes = {&Exposure::lost}, .when = kInRegion};
  }
  void process(Exposure& exposure) override {
    exposure.lost = !state.follower.keeps_markers(exposure.matches, exposure.strips);
  }
};

/// The steps so far, once more and on the whole frame, so that a jolt loses no frame.
class SearchAgain final : public ImageStage {
 public:
  using ImageStage::ImageStage;
  [[nodiscard]] std::string_view name() const override { return "search again"; }
  [[nodiscard]] Wiring wiring() const override { return {.when = kLost}; }
  [[nodiscard]] double size(const Exposure& /*exposure*/) const override { return options.frame.area() / 1e6; }
  [[nodiscard]] Footprint footprint(const Exposure& /*exposure*/) const override {
    const Exposure whole{.region = {.size = options.frame}};
    const Touch smoothed = field_touch("smoothed", whole), ridges = field_touch("ridges", whole);
    return {{frame_touch(options.frame), smoothed}, {smoothed, ridges}, {smoothed, ridges}};
  }
  void run(Exposure& exposure, graph::Stripes& stripes) override {
    const Gauge& gauge = options.gauge;
    Field& smoothed = state.smoothed;
    smoothed.cover({.size = options.frame});
    smooth(exposure.frame.planes[0], gain(), gauge.blur(), options.kernels, stripes, smoothed);
    detect_ridges(smoothed, gauge, options.kernels, stripes, state.ridges);
    exposure.spots =
        find_spots(smoothed, &state.ridges, survey(smoothed, gauge).noise, gauge, options.kernels, stripes);
    exposure.couples = select_couples(exposure.spots, gauge, state.follower.markers());
    exposure.matches = register_couples(smoothed, exposure.couples, state.follower.trails(), gauge);
    exposure.strips = strips_of(exposure, gauge);
  }
};

class Follow final : public FeatureStage {
 public:
  using FeatureStage::FeatureStage;
  [[nodiscard]] std::string_view name() const override { return "follow"; }
  [[nodiscard]] Wiring wiring() const override {
    return {.reads = {&Exposure::matches, &Exposure::strips},
            .writes = {&Exposure::registered, &Exposure::markers},
            .varies_with = kExpected};
  }
  void preface(Exposure& exposure) override { exposure.expected = state.follower.expects_markers(); }
  void process(Exposure& exposure) override {
    const std::optional<Couple> markers = state.follower.follow(exposure.frame, exposure.matches, exposure.strips);
    exposure.registered = markers.has_value();
    exposure.markers = markers.value_or(Couple());
  }
};

class EstimateRegion final : public FeatureStage {
 public:
  using FeatureStage::FeatureStage;
  [[nodiscard]] std::string_view name() const override { return "region"; }
  [[nodiscard]] Wiring wiring() const override {
    return {.reads = {&Exposure::markers}, .writes = {&Exposure::next_region}};
  }
  void preface(Exposure& exposure) override {
    exposure.in_region = next_.has_value();
    exposure.region = next_.value_or(Region{.size = options.frame});
  }
  void process(Exposure& exposure) override { next_ = exposure.next_region = state.follower.region(); }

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
    return {.reads = {&Exposure::frame, &Exposure::markers}, .writes = {&Exposure::canvas}, .when = kRegistered};
  }
  [[nodiscard]] double size(const Exposure& /*exposure*/) const override { return options.side * options.side / 1e6; }
  [[nodiscard]] Footprint footprint(const Exposure& /*exposure*/) const override {
    constexpr int kGrain = 32;  // so that it seldom changes
    const std::optional<Couple>& markers = state.follower.markers();
    const int seen = static_cast<int>(state.integrator.span_for(markers ? markers->distance() : 0)) / kGrain * kGrain;
    return {{frame_touch({seen, seen}), canvas_touch("means", options), canvas_touch("counts", options)}};
  }
  void run(Exposure& exposure, graph::Stripes& stripes) override {
    state.integrator.add(exposure.frame.planes[0], gain(), exposure.markers, options.kernels, stripes);
    exposure.canvas = &state.integrator.means();
  }
};

class Zoom final : public ImageStage {
 public:
  using ImageStage::ImageStage;
  [[nodiscard]] std::string_view name() const override { return "zoom"; }
  [[nodiscard]] Wiring wiring() const override {
    return {.reads = {&Exposure::canvas}, .writes = {&Exposure::picture}, .when = kRegistered};
  }
  [[nodiscard]] double size(const Exposure& /*exposure*/) const override { return options.side * options.side / 1e6; }
  [[nodiscard]] Footprint footprint(const Exposure& /*exposure*/) const override {
    const Touch backdrop{"backdrop", sizeof(float) * kBackdropCells * options.side / 2};
    return {{backdrop},
            {backdrop, canvas_touch("means", options), {"picture", sizeof(uint16_t) * options.side * options.side}}};
  }
  void run(Exposure& exposure, graph::Stripes& stripes) override {
    zoom(*exposure.canvas, state.integrator.millimetre(), options.kernels, stripes, state.picture);
    exposure.picture = &state.picture;
  }
};

}  // namespace

Enhancer::Enhancer(const EnhancerOptions& options, graph::Graph<Exposure>::Source source)
    : state_{options,
             Field(options.frame),
             Field(options.frame),
             Follower(options.gauge, options.frame, options.strict),
             Integrator(options.side / 2, options.memory, options.gauge),
             GreyPicture({options.side, options.side})},
      graph_("enhance", "decode", std::move(source)) {
  graph_.add<Smooth>(state_);
  graph_.add<SurveyRidges>(state_);
  graph_.add<DetectRidges>(state_);
  graph_.add<ExtractMarkers>(state_);
  graph_.add<SelectCouples>(state_);
  graph_.add<CheckWire>(state_);
  graph_.add<Register>(state_);
  graph_.add<Verify>(state_);
  graph_.add<SearchAgain>(state_);
  graph_.add<Follow>(state_);
  graph_.add<EstimateRegion>(state_);
  graph_.add<Integrate>(state_);
  graph_.add<Zoom>(state_);
}

Point Enhancer::in_picture(Point point, const Sighting& sighting) const {
  return state_.integrator.on_canvas(point, sighting.first, sighting.second) * 2 + Point{0.5, 0.5};
}

forecast::Forecaster built_in_forecaster() {
  constexpr std::string_view kText =
#include "enhance_forecast.json.inc"
      ;
  return forecast::parse_forecast(kText, "the built-in forecast");
}

}  // namespace saccade::enhance
