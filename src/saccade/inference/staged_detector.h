#pragma once

#include "saccade/inference/native_runner.h"
#include "saccade/inference/pool.h"
#include "saccade/inference/tiles.h"

namespace saccade::inference {

/// The maps at the built-in detector's cut, narrowed and rounded so that they are cheap to send.
struct CutCode {
  static constexpr int kChannels = 16, kLargest = 15;  // as it was trained

  Size size;                   ///< Of the picture that it stands for; multiples of 32.
  std::vector<int8_t> values;  ///< Cell by cell, a cell being 8x8 pixels of that.

  bool operator==(const CutCode&) const = default;
};

/// The built-in detector's network in two stages. The front, a third of the work, ends in an early exit: a map of where
/// there may be objects. Only those parts of its features are packed and go on through the back, here or elsewhere.
///
/// Its outputs are the boxes, as by boxes_of(), and one number: the share of the whole network's work that was done.
class StagedDetector final : public Session {
 public:
  /// Where the native runtime is allowed, and has kernels for this CPU.
  static bool can_run(const RuntimeOptions& runtime);
  static std::string key(const RuntimeOptions& runtime) { return "staged" + key_suffix(runtime); }
  static ModelPool::Instance open(const RuntimeOptions& runtime);
  /// Lends `work` one from the pool.
  static void use(ModelPool& pool, const RuntimeOptions& runtime, const std::function<void(StagedDetector&)>& work);

  StagedDetector(StagePlans plans, const image::LayerKernels& layers);

  [[nodiscard]] std::string runtime() const override { return front_.runtime(); }
  /// With the early exit.
  std::vector<TensorView> run(std::span<const TensorInput> inputs) override;
  std::vector<Tensor> detect(const TensorInput& picture, bool may_exit);

  // The same in three steps, of which the second can be on another computer.
  struct AtCut {
    Mosaic kept;  ///< Empty if all has left by the exit.
    CutCode code;
    float work_share = 0;

    /// `boxes` are the back's.
    [[nodiscard]] std::vector<Tensor> outputs(const Tensor& boxes) const;
  };
  AtCut run_front(const TensorInput& picture, bool may_exit);
  Tensor run_back(const CutCode& code);

 private:
  AtCut choose(const TensorInput& picture, bool may_exit);
  void pack_into(NativeRunner& next, const Mosaic& kept) const;

  std::array<image::Half, 2 * CutCode::kLargest + 1> code_halves_{};
  NativeRunner front_, encoder_, decoder_, back_;
  std::vector<Tensor> outputs_;
};

}  // namespace saccade::inference
