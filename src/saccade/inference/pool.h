#pragma once

#include <functional>
#include <list>
#include <map>
#include <mutex>

#include "saccade/base/clock.h"
#include "saccade/inference/network.h"
#include "saccade/inference/runtime.h"

namespace saccade::inference {

/// Models that are ready to run, for any number of detectors and threads. It holds as many copies of one as are in
/// use at once, and closes those that lie idle for half a minute, or sooner if they are many.
class ModelPool {
 public:
  explicit ModelPool(size_t most_idle = 8, const Clock& clock = real_clock()) : most_idle_(most_idle), clock_(clock) {}

  struct Graph {
    explicit Graph(const Model& model) : network(model) {}
    Network network;
    bool pruned = false;  ///< It scores only the classes that were asked for.
  };
  /// Read, and given to `rewrite`, only once for each key.
  const Graph& graph(const std::string& key, const Model& model, const std::function<void(Graph&)>& rewrite);

  struct Instance {
    std::unique_ptr<Session> session;
    double gflops = 0;
    size_t input_pixels = 0;  ///< By which its buffers go.
    bool any_size = false;    ///< Then `gflops` are for each pixel.
    bool staged = false;      ///< The session is a StagedDetector.
  };
  /// Lends `work` an instance, from `open` if none with this key is idle.
  void use(const std::string& key, const std::function<Instance()>& open, const std::function<void(Instance&)>& work);

 private:
  struct Idle {
    std::string key;
    Instance instance;
    Seconds since{};
  };

  size_t most_idle_;
  const Clock& clock_;
  std::mutex reading_;
  std::map<std::string, Graph> graphs_;
  std::mutex lending_;
  std::list<Idle> idle_;  ///< The last used first.
};

/// The network at one input size, on as many of `most_threads` as its work can keep busy.
ModelPool::Instance open_instance(const Network& network, Size input, const RuntimeOptions& runtime, int most_threads);
/// The same for pictures of any size, on one thread.
ModelPool::Instance open_for_any_size(const Network& network, const RuntimeOptions& runtime);

}  // namespace saccade::inference
