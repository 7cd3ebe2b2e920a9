#include "saccade/shots/frame_digest.h"

#include <cmath>

#include "saccade/image/frame_scaler.h"

namespace saccade::shots {
namespace {

class FrameDigest final : public media::Digest {
 public:
  explicit FrameDigest(const DigestPlan& plan) : plan_(plan) {}

  void add(const Frame& frame) override {
    constexpr double kFineArea = 352 * 288;
    constexpr size_t kBatch = 8;
    if (run_.times.empty()) run_.first_frame = frame.index;
    run_.times.push_back(frame.time);
    run_.end = frame.time + frame.duration;

    const Size size = plan_.fine ? scaled(frame.size, std::min(1.0, std::sqrt(kFineArea / frame.size.area())))
                                 : FrameSignature::kSize;
    area_ = size.area();
    batch_.resize(batch_.size() + area_);
    const std::span<uint32_t> counted = std::span(batch_).last(area_);
    const std::span<uint32_t> thumbnail = plan_.fine ? small_ : counted;
    if (plan_.fine) fine_scaler_.render(frame, size, counted);
    scaler_.render(image::thinned(frame, FrameSignature::kSize), FrameSignature::kSize, thumbnail);
    run_.signatures.push_back(FrameSignature::of(thumbnail));
    if (batch_.size() == kBatch * area_) count_batch();
  }
  void seal() override {
    count_batch();
    batch_.shrink_to_fit();
  }
  void deliver() override {
    if (!run_.times.empty()) plan_.deliver(run_);
  }

 private:
  void count_batch() {
    const std::vector<float> shares = plan_.engine.count({batch_, area_}, plan_.bins);
    run_.shares.insert(run_.shares.end(), shares.begin(), shares.end());
    batch_.clear();
  }

  const DigestPlan& plan_;
  image::FrameScaler scaler_, fine_scaler_;
  std::array<uint32_t, FrameSignature::kArea> small_{};
  std::vector<uint32_t> batch_;
  size_t area_ = 1;
  DigestedRun run_;
};

}  // namespace

std::unique_ptr<media::Digest> frame_digest(const DigestPlan& plan) { return std::make_unique<FrameDigest>(plan); }

}  // namespace saccade::shots
