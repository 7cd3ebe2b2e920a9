#pragma once

#include <functional>

#include "saccade/adapt/features.h"
#include "saccade/adapt/gaze.h"
#include "saccade/adapt/menu.h"
#include "saccade/adapt/predictor.h"
#include "saccade/adapt/vigil.h"
#include "saccade/media/sampler.h"

namespace saccade::adapt {

/// Picks the configuration for the slot that begins at `now`.
using Chooser = std::function<Choice(const Features& features, Seconds now, std::span<const Choice> menu)>;

/// The predictor must outlive the result.
Chooser predicting(const Predictor& predictor, double target);

/// Chooses a configuration every second from how objects move. Between looks it watches for change: a still scene
/// gets no inference, and a newcomer gets a look at once.
class PredictiveGaze final : public Gaze {
 public:
  /// The sensor must outlive it, and be shown each frame first. Unless `thrifty`, it cannot be reassured.
  PredictiveGaze(const Subject& subject, models::Detector& detector, ChangeSensor& sensor, Menu menu, Chooser chooser,
                 bool thrifty = true);

  std::optional<Glance> look(const Frame& frame, bool last) override;
  void cut() override {
    Gaze::cut();
    latest_.reset();
  }
  [[nodiscard]] Configuration configuration() const override;
  [[nodiscard]] double watch_rate() const override;
  bool sharpen(Seconds now) override;
  [[nodiscard]] std::optional<View> plain_view() const override;
  void reassure(Seconds now, std::optional<int> side) override;
  void limit(double effort) override { most_effort_ = effort; }

 private:
  void begin_slot();
  [[nodiscard]] bool is_woken() const;
  Glance examine(const Frame& frame, bool woken);
  void study(const Glance& glance, std::span<const Mover> movers);
  [[nodiscard]] bool is_sure(const Detection& detection) const;
  [[nodiscard]] int least_side(Seconds now) const;
  [[nodiscard]] int side_above(int side) const;

  Size frame_;
  Menu menu_;
  Chooser chooser_;
  bool thrifty_;
  Region region_;
  Vigil vigil_;
  Movers movers_;
  FeatureWindow features_;
  media::Sampler pace_;

  Configuration chosen_;
  int plain_side_;
  double busy_rate_;  ///< The last one chosen for objects, to wake up to.
  struct Limit {
    int side = 0;
    Seconds until{};
  };
  Limit floor_, ceiling_;
  double most_effort_ = HUGE_VAL;
  int closer_side_ = 0;  ///< Of the last closer look.

  Seconds now_{};
  Seconds slot_end_ = 0.5s;
  Seconds alert_until_{};     ///< Looks come quickly, to learn a newcomer's speed.
  Seconds watchful_until_{};  ///< Frames come quickly, since something unrecognised is about.
  Seconds moving_until_{};    ///< Tracks are moving, whatever the sensor says.
  Seconds glanced_{};
  Seconds examined_{};
  bool astir_ = false;    ///< A wanted object has changed in this slot.
  bool resting_ = false;  ///< None did in the last.
  bool settled_ = false;  ///< The last look was at a still scene.
  std::optional<Glance> latest_;
};

}  // namespace saccade::adapt
