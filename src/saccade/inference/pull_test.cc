#include "saccade/inference/pull.h"

#include <gmock/gmock.h>
#include <httplib.h>

#include <format>
#include <thread>

#include "saccade/testing/fixtures.h"

namespace saccade::inference {
namespace {

using ::testing::HasSubstr;

class PullTest : public ::testing::Test {
 protected:
  PullTest() {
    // Releases on GitHub redirect like this.
    server_.Get("/release", [](const httplib::Request&, httplib::Response& reply) { reply.set_redirect("/stored"); });
    server_.Get("/stored",
                [&](const httplib::Request&, httplib::Response& reply) { reply.set_content(weights_, "a/b"); });
    const std::string url = std::format("http://127.0.0.1:{}/release", server_.bind_to_any_port("127.0.0.1"));
    model_.manifest.source = {.url = url, .sha256 = sha256(weights_), .bytes = weights_.size()};
    thread_ = std::jthread([&] { server_.listen_after_bind(); });
    server_.wait_until_ready();
  }
  ~PullTest() override { server_.stop(); }

  testing::Scratch scratch_;
  testing::ScopedVariable no_proxy_{"no_proxy", "*"};
  testing::ScopedVariable no_mirror_{"SACCADE_MODEL_MIRROR", ""};
  std::string weights_ = std::string(300000, 'w');
  Model model_{{.name = "m"}, scratch_ / "m/model.onnx"};
  httplib::Server server_;
  std::jthread thread_;
};

TEST_F(PullTest, FollowsRedirectsAndReportsItsOneDownload) {
  const testing::ScopedVariable bars("HF_HUB_DISABLE_PROGRESS_BARS", "0");
  std::vector<std::string> notices;
  std::vector<double> shares;
  const Context context{.on_progress = [&](const Progress& progress) {
    EXPECT_FALSE(model_.installed());
    progress.stage == kDownloadNotice ? notices.push_back(progress.detail) : shares.push_back(progress.share.value());
  }};
  pull_if_missing(model_, context);
  pull_if_missing(model_, context);
  EXPECT_EQ(testing::text_of(model_.file), weights_);
  EXPECT_THAT(notices, ::testing::ElementsAre(HasSubstr("m (0.3 MB")));
  ASSERT_GT(shares.size(), 1U);
  EXPECT_EQ(shares.back(), 1);
}

TEST_F(PullTest, AnInterruptionLeavesNothing) {
  StopFlag stop;
  stop.request();
  EXPECT_THAT(testing::error_of([&] { pull_if_missing(model_, {.stop = &stop}); }), HasSubstr("interrupted"));
  EXPECT_EQ(scratch_.file_count(), 0U);
}

TEST_F(PullTest, UsesHuggingFacesOwnCacheOffline) {
  const testing::ScopedVariable offline("HF_HUB_OFFLINE", "1");
  const testing::ScopedVariable cache("HF_HUB_CACHE", scratch_ / "hub");
  model_.manifest.source = {
      .hub = "a/b", .revision = "r", .file = "f", .sha256 = sha256(weights_), .bytes = weights_.size()};
  std::filesystem::create_directories(scratch_ / "hub/models--a--b/snapshots/r");
  write_file(scratch_ / "hub/models--a--b/snapshots/r/f", weights_);
  pull_if_missing(model_, {});
  EXPECT_EQ(testing::text_of(model_.file), weights_);
}

}  // namespace
}  // namespace saccade::inference
