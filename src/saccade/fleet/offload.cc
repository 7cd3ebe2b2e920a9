#include "saccade/fleet/offload.h"

#include "saccade/fleet/frame_sender.h"
#include "saccade/fleet/package.h"

namespace saccade::fleet {
namespace {

class OffloadClient final : public inference::NetworkHost, public std::enable_shared_from_this<OffloadClient> {
 public:
  OffloadClient(Service& service, std::string camera, std::string model, OffloadOptions options, const StopFlag& stop)
      : service_(service),
        camera_(std::move(camera)),
        model_(std::move(model)),
        options_(std::move(options)),
        stop_(stop) {}
  ~OffloadClient() override {
    if (offload_) service_.close_offload(*offload_);
  }

  void expect(const inference::Network& network, Size only_size) override {
    constexpr Seconds kPlacementTimeout = 30s;  // agents must fetch, time and compile the model
    if (offload_) return;
    if (only_size != Size()) options_.size = only_size;
    std::string bytes = Package::of_onnx(network.at_size(options_.size).onnx, options_.size,
                                         {.input = {.difference = network.planes() > 3}});
    outline_ = Package(bytes).chain.outline();
    offload_ = service_.open_offload(camera_, options_.node, options_.rate, options_.latency, model_, std::move(bytes));
    const Seconds deadline = real_clock().now() + kPlacementTimeout;
    while (!service_.target_of(*offload_) && real_clock().now() < deadline && stop_.sleep(50ms)) {
    }
  }

  inference::ModelPool::Instance open(const inference::Network& network, Size size,
                                      const inference::RuntimeOptions& runtime, int threads) override;

  /// In the model's order. Nothing if the fleet gave none.
  std::optional<std::vector<inference::Tensor>> call(const inference::Tensor& input, Size size) {
    const Seconds start = real_clock().now();
    const std::optional<Target> target = service_.target_of(*offload_);
    std::optional<Message> reply;
    if (target && start > retry_at_) {
      Message message{.kind = Message::Kind::kTensors,
                      .number = ++frame_,
                      .payload = pack({{outline_.edges.front().name, input}}),
                      .captured = start,
                      .scale = 1.0F * size.area() / options_.size.area()};
      message.coding = real_clock().now() - start;
      reply = exchange(*target, std::move(message));
    }
    if (!reply) {
      service_.record_local_run(*offload_);
      return std::nullopt;
    }
    inference::Tensors given = unpack(reply->payload);
    std::vector<inference::Tensor> outputs;
    outputs.reserve(outline_.outputs.size());
    for (const auto& [name, from_cut] : outline_.outputs) outputs.push_back(std::move(given.at(name)));
    service_.record_result({target->stage, {offload_->request}, frame_, (real_clock().now() - start).count()});
    return outputs;
  }

 private:
  std::optional<Message> exchange(const Target& target, Message message) {
    constexpr Seconds kCompileTime = 2s;  // of a new size; much more would make the camera drop frames
    constexpr Seconds kRetryAfter = 5s;   // by when the controller has noticed a dead agent
    const Seconds deadline = message.captured + kCompileTime + options_.latency;
    if (std::exchange(stage_, target.stage) != target.stage || !sender_ || !sender_->is_connected())
      sender_.emplace(service_.mesh(), real_clock());
    sender_->set_target(target);
    sender_->enqueue(std::move(message));
    while (real_clock().now() < deadline && !stop_.requested()) {
      for (Message& reply : sender_->poll()) {
        if (reply.number == frame_) return std::move(reply);
      }
      net::Socket::wait(std::array{sender_->socket()}, sender_->is_connected() ? 50ms : 2ms);
    }
    sender_.reset();
    retry_at_ = real_clock().now() + kRetryAfter;
    return std::nullopt;
  }

  Service& service_;
  std::string camera_, model_;
  OffloadOptions options_;
  const StopFlag& stop_;
  inference::Outline outline_;
  std::optional<Service::Offload> offload_;
  std::optional<FrameSender> sender_;
  std::string stage_;
  int64_t frame_ = 0;
  Seconds retry_at_{};
};

class FleetSession final : public inference::Session {
 public:
  FleetSession(std::shared_ptr<OffloadClient> client, Size size, std::function<std::unique_ptr<Session>()> open_here)
      : client_(std::move(client)), size_(size), open_here_(std::move(open_here)) {}

  [[nodiscard]] std::string runtime() const override { return "fleet"; }

  std::vector<inference::TensorView> run(std::span<const inference::TensorInput> inputs) override {
    const auto picture = std::get<std::span<const float>>(inputs.front().values);
    inference::Tensor rounded{inputs.front().shape, {picture.begin(), picture.end()}};
    inference::round_to_bf16(rounded.values);
    std::optional<std::vector<inference::Tensor>> outputs = client_->call(rounded, size_);
    if (!outputs) {
      if (!here_) here_ = open_here_();
      return here_->run(inputs);
    }
    outputs_ = std::move(*outputs);
    return inference::views_of(outputs_);
  }

 private:
  std::shared_ptr<OffloadClient> client_;
  Size size_;
  std::function<std::unique_ptr<Session>()> open_here_;
  std::unique_ptr<Session> here_;
  std::vector<inference::Tensor> outputs_;
};

inference::ModelPool::Instance OffloadClient::open(const inference::Network& network, Size size,
                                                   const inference::RuntimeOptions& runtime, int threads) {
  const auto open_here = [&network, size, runtime, threads] {
    return open_instance(network, size, runtime, threads).session;
  };
  return {std::make_unique<FleetSession>(shared_from_this(), size, open_here), network.at_size(size).gflops,
          size.area()};
}

}  // namespace

std::shared_ptr<inference::NetworkHost> detector_host_on(Service& service, const std::string& camera,
                                                         const std::string& model, const OffloadOptions& options,
                                                         const StopFlag& stop) {
  return std::make_shared<OffloadClient>(service, camera, model, options, stop);
}

}  // namespace saccade::fleet
