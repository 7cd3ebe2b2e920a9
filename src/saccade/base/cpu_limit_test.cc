#include "saccade/base/cpu_limit.h"

#include <gtest/gtest.h>

#include <map>

#include "saccade/testing/fixtures.h"

namespace saccade {
namespace {

constexpr const char* kUnifiedMount =
    "30 23 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n";

std::optional<double> limit_with(const std::string& mounts, const std::string& groups,
                                 const std::map<std::string, std::string>& files) {
  const testing::Scratch root;
  const auto put = [&](const Path& file, const std::string& text) {
    create_directories((root / file).parent_path());
    write_file(root / file, text);
  };
  put("proc/self/mountinfo", "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n" + mounts);
  put("proc/self/cgroup", groups);
  for (const auto& [name, text] : files) put("sys/fs/cgroup/" + name, text);
  return cpu_limit(root / "");
}

TEST(CpuLimit, IsReadInAContainerOfVersion2) {
  EXPECT_EQ(limit_with(kUnifiedMount, "0::/\n", {{"cpu.max", "150000 100000\n"}}), 1.5);
  EXPECT_EQ(limit_with(kUnifiedMount, "0::/\n", {{"cpu.max", "max 100000\n"}}), std::nullopt);
}

TEST(CpuLimit, IsTheLeastOfAGroupAndThoseAboveIt) {
  EXPECT_EQ(limit_with(kUnifiedMount, "0::/pod/a:b\n",
                       {{"pod/cpu.max", "50000 100000\n"},
                        {"pod/a:b/cpu.max", "400000 100000\n"},
                        {"other/cpu.max", "1000 100000\n"}}),
            0.5);
}

TEST(CpuLimit, IsReadFromVersion1WhereTheMountShowsOnlyTheContainersGroup) {
  const std::string mounts = "40 30 0:33 /docker/1f /sys/fs/cgroup/cpu,cpuacct ro - cgroup cgroup rw,cpu,cpuacct\n";
  const std::string groups = "3:cpuset:/\n2:cpu,cpuacct:/docker/1f\n0::/\n";
  const auto with_quota = [&](const char* quota) {
    return limit_with(mounts, groups,
                      {{"cpu,cpuacct/cpu.cfs_quota_us", quota}, {"cpu,cpuacct/cpu.cfs_period_us", "100000\n"}});
  };
  EXPECT_EQ(with_quota("200000\n"), 2);
  EXPECT_EQ(with_quota("-1\n"), std::nullopt);
}

TEST(CpuLimit, SurvivesAnyTableOfMounts) {
  const testing::Scratch root;
  create_directories(root / "proc/self");
  write_file(root / "proc/self/cgroup", "0::/a\n");
  const auto read = [&](const std::string& mounts) {
    std::filesystem::remove(root / "proc/self/mountinfo");
    std::ofstream(root / "proc/self/mountinfo") << mounts;
    EXPECT_EQ(cpu_limit(root / ""), std::nullopt);
  };
  EXPECT_GT(testing::fuzz({kUnifiedMount}, read), 0);
}

}  // namespace
}  // namespace saccade
