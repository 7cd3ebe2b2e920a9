#include "saccade/fleet/cluster/farm_messages.h"

#include <gtest/gtest.h>

#include "saccade/fleet/cluster/shard_search.h"
#include "saccade/library/shard.h"
#include "saccade/testing/fixtures.h"

namespace saccade::cluster {
namespace {

TEST(FarmMessage, WhatSurvivesFuzzingIsReadBackTheSame) {
  testing::fuzz({FarmMessage{FarmMessage::kReply, 17, "a body"}.encode()}, [](const std::string& bytes) {
    const FarmMessage first = FarmMessage::decode(bytes), second = FarmMessage::decode(first.encode());
    EXPECT_EQ(std::tie(first.kind, first.ticket, first.body), std::tie(second.kind, second.ticket, second.body));
  });
}

TEST(Shards, NamesSurviveFuzzing) {
  const auto parse_shard = [](const std::string& text) {
    const library::Shard shard = library::Shard::parse(text);
    EXPECT_LT(shard.index, shard.count);
  };
  EXPECT_GT(testing::fuzz({"3/16"}, parse_shard), 0);
  EXPECT_GT(testing::fuzz({"http://one:8750/"}, [](const std::string& text) { shard_urls({text}); }), 0);
}

}  // namespace
}  // namespace saccade::cluster
