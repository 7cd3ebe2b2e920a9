#include "saccade/inference/runtime_trial.h"

#include <algorithm>

#include "saccade/base/error.h"
#include "saccade/inference/graph_builder.h"

namespace saccade::inference {

std::string try_runtime(RuntimeOptions::Kind kind) {
  GraphBuilder graph;
  graph.node("Conv", {graph.input("picture", {1, 3, 8, 8}), graph.floats({1, 3, 1, 1}, std::array{1.F, 2.F, 4.F})});
  graph.output("sum", {1, 1, 8, 8});
  const std::unique_ptr<Session> session = open_session(graph.serialize(), {.kind = kind, .once = true}, 1);
  Tensor ones = Tensor::zeros({1, 3, 8, 8});
  std::ranges::fill(ones.values, 1.F);
  if (session->run_one(ones).front().values.front() != 7) throw Error("{} gives wrong results", session->runtime());
  return session->runtime();
}

}  // namespace saccade::inference
