#include "saccade/fleet/caller.h"

#include "saccade/fleet/courier.h"
#include "saccade/fleet/package.h"

namespace saccade::fleet {
namespace {

class Caller {
 public:
  Caller(Service& service, std::string camera, std::string model, CallerOptions options, const StopFlag& stop)
      : service_(service),
        camera_(std::move(camera)),
        model_(std::move(model)),
        options_(std::move(options)),
        stop_(stop) {}
  ~Caller() {
    if (call_) service_.close_call(*call_);
  }

  void expect(const inference::Network& network, Size only_size) {
    if (call_) return;
    if (only_size != Size()) options_.size = only_size;
    std::string bytes = Package::of_onnx(network.at_size(options_.size).onnx, options_.size);
    outline_ = Package(bytes).chain.outline();
    call_ = service_.open_call(camera_, options_.node, options_.rate, options_.latency, model_, std::move(bytes));
    const Seconds deadline = real_clock().now() + 30s;
    while (!service_.target_of(*call_) && real_clock().now() < deadline && stop_.sleep(50ms)) {
    }
  }

  /// In the model's order. Nothing if the fleet gave none.
  std::optional<std::vector<inference::Tensor>> call(const inference::Tensor& input, Size size) {
    const Seconds start = real_clock().now();
    const std::optional<Target> target = service_.target_of(*call_);
    std::optional<Parcel> reply;
    if (target && start > resting_until_) {
      Parcel parcel{.kind = Parcel::Kind::kTensors,
                    .frame = ++frame_,
                    .born = start,
                    .scale = 1.0F * size.area() / options_.size.area(),
                    .payload = pack({{outline_.edges.front().name, input}})};
      parcel.coding = real_clock().now() - start;
      reply = exchange(*target, std::move(parcel));
    }
    if (!reply) {
      service_.tell_local_run(*call_);
      return std::nullopt;
    }
    inference::Tensors given = unpack(reply->payload);
    std::vector<inference::Tensor> outputs;
    outputs.reserve(outline_.outputs.size());
    for (const auto& [name, from_cut] : outline_.outputs) outputs.push_back(std::move(given.at(name)));
    service_.tell_result({target->stage, {call_->request}, frame_, (real_clock().now() - start).count()});
    return outputs;
  }

 private:
  std::optional<Parcel> exchange(const Target& target, Parcel parcel) {
    // A new size is compiled on its first frame. Waiting much longer would make the camera drop frames.
    const Seconds deadline = parcel.born + 2s + options_.latency;
    if (std::exchange(stage_, target.stage) != target.stage || !courier_ || !courier_->in_touch())
      courier_.emplace(service_.mesh(), real_clock());
    courier_->aim(target);
    courier_->offer(std::move(parcel));
    while (real_clock().now() < deadline && !stop_.requested()) {
      for (Parcel& reply : courier_->attend()) {
        if (reply.frame == frame_) return std::move(reply);
      }
      net::Socket::wait(std::array{courier_->socket()}, courier_->in_touch() ? 50ms : 2ms);
    }
    courier_.reset();
    resting_until_ = real_clock().now() + 5s;
    return std::nullopt;
  }

  Service& service_;
  std::string camera_, model_;
  CallerOptions options_;
  const StopFlag& stop_;
  inference::Outline outline_;
  std::optional<Service::Call> call_;
  std::optional<Courier> courier_;
  std::string stage_;
  int64_t frame_ = 0;
  Seconds resting_until_{};
};

class FleetSession final : public inference::Session {
 public:
  FleetSession(std::shared_ptr<Caller> caller, Size size, std::function<std::unique_ptr<Session>()> open_here)
      : caller_(std::move(caller)), size_(size), open_here_(std::move(open_here)) {}

  [[nodiscard]] std::string runtime() const override { return "fleet"; }

  std::vector<inference::TensorView> run(std::span<const inference::TensorInput> inputs) override {
    const auto picture = std::get<std::span<const float>>(inputs.front().values);
    inference::Tensor rounded{inputs.front().shape, {picture.begin(), picture.end()}};
    inference::round_to_bf16(rounded.values);
    std::optional<std::vector<inference::Tensor>> outputs = caller_->call(rounded, size_);
    if (!outputs) {
      if (!here_) here_ = open_here_();
      return here_->run(inputs);
    }
    outputs_ = std::move(*outputs);
    std::vector<inference::TensorView> views;
    views.reserve(outputs_.size());
    for (const auto& [shape, values] : outputs_) views.push_back({shape, values});
    return views;
  }

 private:
  std::shared_ptr<Caller> caller_;
  Size size_;
  std::function<std::unique_ptr<Session>()> open_here_;
  std::unique_ptr<Session> here_;
  std::vector<inference::Tensor> outputs_;
};

class FleetHost final : public inference::NetworkHost {
 public:
  explicit FleetHost(std::shared_ptr<Caller> caller) : caller_(std::move(caller)) {}

  void expect(const inference::Network& network, Size only_size) override { caller_->expect(network, only_size); }

  inference::ModelPool::Instance open(const inference::Network& network, Size size,
                                      const inference::RuntimeOptions& runtime, int threads) override {
    const auto open_here = [&network, size, runtime, threads] {
      return open_instance(network, size, runtime, threads).session;
    };
    return {std::make_unique<FleetSession>(caller_, size, open_here), network.at_size(size).gflops, size.area()};
  }

 private:
  std::shared_ptr<Caller> caller_;
};

}  // namespace

std::shared_ptr<inference::NetworkHost> detector_host_on(Service& service, const std::string& camera,
                                                         const std::string& model, const CallerOptions& options,
                                                         const StopFlag& stop) {
  return std::make_shared<FleetHost>(std::make_shared<Caller>(service, camera, model, options, stop));
}

}  // namespace saccade::fleet
