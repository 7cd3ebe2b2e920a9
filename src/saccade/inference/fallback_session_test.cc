#include "saccade/inference/fallback_session.h"

#include <gmock/gmock.h>

#include "saccade/base/error.h"
#include "saccade/testing/fixtures.h"

namespace saccade::inference {
namespace {

/// Gives its input back, `runs` times.
class EchoSession final : public Session {
 public:
  EchoSession(std::string name, int runs) : name_(std::move(name)), runs_(runs) {}
  [[nodiscard]] std::string runtime() const override { return name_; }
  std::vector<TensorView> run(std::span<const TensorInput> inputs) override {
    if (runs_-- <= 0) throw Error("{} broke", name_);
    return {{{1}, std::get<std::span<const float>>(inputs[0].values)}};
  }

 private:
  std::string name_;
  int runs_;
};

SessionOpener echo(const std::string& name, int runs) {
  return [=](const std::string&) { return std::make_unique<EchoSession>(name, runs); };
}

TEST(Fallback, MovesOnWhereverARuntimeFails) {
  const SessionOpener absent = [](const std::string&) { return nullptr; };
  const SessionOpener refusing = [](const std::string&) -> std::unique_ptr<Session> { throw Error("no such layer"); };
  const auto session =
      open_with_fallback("model", {absent, refusing, echo("first", 0), echo("second", 1), refusing, echo("last", 1)});
  for (const auto& [value, runtime] : {std::pair(3.0F, "second"), {5.0F, "last"}}) {
    EXPECT_EQ(session->run_one({{1}, {value}}).at(0).values[0], value);
    EXPECT_EQ(session->runtime(), runtime);
  }
  EXPECT_EQ(testing::error_of([&] { session->run_one({{1}, {0}}); }), "last broke");
  EXPECT_EQ(testing::error_of([&] { open_with_fallback("model", {refusing, absent}); }), "no such layer");
}

}  // namespace
}  // namespace saccade::inference
