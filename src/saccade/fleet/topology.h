#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "saccade/base/geometry.h"
#include "saccade/base/time.h"

namespace saccade::fleet {

enum class Tier { kSensor, kDevice, kEdge, kCloud };
inline constexpr std::array<std::string_view, 4> kTierNames{"sensor", "device", "edge", "cloud"};
inline std::string name_of(Tier tier) { return std::string(kTierNames[static_cast<size_t>(tier)]); }

struct Link {
  double bits_per_second = 1e9;
  Seconds delay{};
};

struct Node {
  std::string name;
  Tier tier = Tier::kDevice;
  int cores = 1;                  ///< Each partition takes one. A sensor has none.
  Link uplink;                    ///< To every node of a higher tier.
  std::optional<size_t> gateway;  ///< Through which it reaches the tiers above that one's.
  double slowdown = 1;            ///< It imitates a machine this many times slower.
  std::string interface;          ///< Of its uplink, on which all traffic is measured.
  bool remote = false;            ///< Its agent is started by hand.
};

struct Camera {
  std::string source;
  size_t node = 0;  ///< That reads it.
  double rate = 2;  ///< Frames a second.
  Size size{224, 224};
  bool offloads = false;                  ///< It is a detector that sends tensors and waits for the outputs.
  std::vector<std::string> fingerprints;  ///< Of the source's pinned certificates.
  std::vector<size_t> readers;            ///< Other nodes that can open its source, and so analyse it.
  double bits_per_second = 4e6;           ///< Of its stream, which then crosses the links.
};

struct Topology {
  std::vector<Node> nodes;
  std::map<std::string, Camera> cameras;

  [[nodiscard]] std::optional<size_t> find(std::string_view node) const;
  /// The first node on the camera's way that can compute. Frames come there once, however many models need them.
  [[nodiscard]] size_t hub_of(const Camera& camera) const;
  /// The nodes whose uplinks lie between one node and another of a higher tier.
  [[nodiscard]] std::vector<size_t> uplinks_between(size_t from, size_t to) const;
  /// Gives each node that has none the first of the nearest tier above.
  void choose_gateways();
};

}  // namespace saccade::fleet
