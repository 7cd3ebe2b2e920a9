#include "saccade/server/fleet_settings.h"

#include "saccade/base/text.h"
#include "saccade/base/thread_budget.h"
#include "saccade/inference/model_input.h"
#include "saccade/inference/scene_network.h"
#include "saccade/server/camera_settings.h"

namespace saccade::server {
namespace {

using config::Field;
using fleet::Tier;

std::vector<Field> limited_entries(const Field& field, size_t most) {
  std::vector<Field> entries = field.entries();
  if (entries.size() > most) field.fail(std::format("is over the limit of {}", most));
  return entries;
}

std::string label_of(const Field& entry) {
  std::string name = lower(entry.name());
  if (!net::is_label(name)) throw config::SettingsError(entry.line(), net::kLabelRule);
  return name;
}

Seconds latency_in(const Field& field, Seconds otherwise) {
  return field ? field.blamed([&] { return parse_latency(field.text()); }) : otherwise;
}

size_t node_in(const Field& field, const fleet::Topology& topology) {
  std::vector<std::string_view> names;
  names.reserve(topology.nodes.size());
  for (const fleet::Node& node : topology.nodes) names.push_back(node.name);
  return field.choice(names);
}

Size picture_size_in(const Field& field, Size otherwise) {
  const Size size = field ? field.blamed([&] { return parse_size(field.text()); }) : otherwise;
  if (size.shorter() < 32 || std::max(size.width, size.height) > inference::kLongestInputSide || size.width % 2 != 0 ||
      size.height % 2 != 0)
    field.fail(std::format("needs even sides from 32 to {}", inference::kLongestInputSide));
  return size;
}

fleet::Node read_node(const Field& entry) {
  entry.allow({"tier", "cores", "mbps", "delay", "gateway", "interface", "remote", "slowdown"});
  fleet::Node node{label_of(entry), static_cast<Tier>(entry.required("tier").choice(fleet::kTierNames))};
  if (node.tier == Tier::kSensor && entry["cores"]) entry["cores"].fail("a sensor only sends frames; make it a device");
  node.cores = node.tier == Tier::kSensor ? 0 : entry["cores"].whole(1, 0, 1024);
  node.uplink = {1e6 * entry["mbps"].number(node.uplink.bits_per_second / 1e6, 0.01, 1e6),
                 latency_in(entry["delay"], 0s)};
  node.slowdown = entry["slowdown"].number(1, 1, 1000);
  node.interface = entry["interface"].text();
  node.remote = entry["remote"].flag(false);
  return node;
}

void read_nodes(const Field& field, fleet::Topology& topology) {
  constexpr size_t kMostNodes = 64;
  const std::vector<Field> entries = limited_entries(field, kMostNodes);
  std::ranges::transform(entries, std::back_inserter(topology.nodes), read_node);
  if (entries.empty()) topology.nodes.push_back({.name = "here", .cores = usable_cores()});
  for (size_t index = 0; index < entries.size(); ++index) {
    const Field gateway = entries[index]["gateway"];
    if (!gateway) continue;
    topology.nodes[index].gateway = node_in(gateway, topology);
    if (topology.nodes[*topology.nodes[index].gateway].tier <= topology.nodes[index].tier)
      gateway.fail("must be of a higher tier");
  }
  topology.choose_gateways();
  if (std::ranges::all_of(topology.nodes, [](const fleet::Node& node) { return node.cores == 0; }))
    field.fail("none has a core");
}

void read_fleet_cameras(const Field& field, const Path& folder, fleet::Topology& topology) {
  constexpr size_t kMostCameras = 256;
  for (const Field& entry : limited_entries(field, kMostCameras)) {
    entry.allow({"source", "user", "password", "fingerprint", "node", "fps", "size", "readers", "mbps"});
    fleet::Camera& camera = topology.cameras[lower(camera_name(entry))];
    camera.source = read_source(entry.required("source"), entry, folder);
    camera.fingerprints = read_fingerprints(entry["fingerprint"]);
    camera.node =
        topology.nodes.size() > 1 ? node_in(entry.required("node"), topology) : node_in(entry["node"], topology);
    camera.rate = entry["fps"].number(camera.rate, 0.1, 60);
    camera.size = picture_size_in(entry["size"], camera.size);
    camera.bits_per_second = 1e6 * entry["mbps"].number(camera.bits_per_second / 1e6, 0.01, 1e4);
    for (const std::string& name : entry["readers"].list()) {
      const std::optional<size_t> reader = topology.find(lower(name));
      if (!reader) entry["readers"].fail("the fleet has no node " + quote(name));
      if (reader != camera.node) camera.readers.push_back(*reader);
    }
  }
}

std::vector<inference::Model> read_fleet_models(const Field& field, const Path& folder, bool has_cameras) {
  constexpr size_t kMostModels = 16;
  std::vector<std::string> names = field.list();
  if (!field && has_cameras)
    std::ranges::transform(inference::kSceneVariants, std::back_inserter(names), &inference::SceneVariant::name);
  if (names.size() > kMostModels) field.fail(std::format("is over the limit of {}", kMostModels));
  std::vector<inference::Model> all;
  for (const std::string& name : names) {
    const bool beside = name.find_first_of("./") != std::string::npos;
    inference::Model model =
        field.blamed([&] { return inference::find_model(beside ? (folder / name).string() : name); });
    field.blamed([&] { require_head(model, inference::Head::kTasks); });
    model.manifest.name = lower(model.manifest.name);
    if (std::ranges::any_of(all,
                            [&](const inference::Model& other) { return other.manifest.name == model.manifest.name; }))
      field.fail(std::format("has two models named {}", model.manifest.name));
    all.push_back(std::move(model));
  }
  return all;
}

fleet::Tenant read_tenant(const Field& entry, const fleet::Topology& topology) {
  entry.allow({"token", "requests", "priority", "cameras"});
  fleet::Tenant tenant{label_of(entry), entry.required("token").text()};
  if (tenant.name == fleet::kOperator) entry.fail("stands for whoever has the server's own token");
  if (tenant.token.size() < kShortestToken)
    entry["token"].fail(std::format("needs {} characters or more", kShortestToken));
  tenant.most_requests = entry["requests"].whole(tenant.most_requests, 0, 2000);
  tenant.most_priority = entry["priority"].whole(tenant.most_priority, 0, fleet::kHighestPriority);
  for (const std::string& camera : entry["cameras"].list()) {
    if (!topology.cameras.contains(lower(camera))) entry["cameras"].fail("the fleet has no camera " + quote(camera));
    tenant.cameras.insert(lower(camera));
  }
  if (entry["cameras"] && tenant.cameras.empty()) entry["cameras"].fail("name at least one, or leave it out for all");
  return tenant;
}

void read_tenants(const Field& field, const std::string& token, fleet::Settings& settings) {
  constexpr size_t kMostTenants = 256;
  std::set<std::string> tokens{token};
  for (const Field& entry : limited_entries(field, kMostTenants)) {
    if (token.empty())
      field.fail("needs the server to have a 'token' of its own, or anyone could see every tenant's requests");
    if (!tokens.insert(settings.tenants.emplace_back(read_tenant(entry, settings.topology)).token).second)
      entry["token"].fail("is also another's");
  }
}

fleet::ClusterSettings read_cluster(const Field& field, const Path& folder) {
  field.allow({"image", "controller", "kubeconfig", "namespace", "name", "secret", "claim", "mount"});
  fleet::ClusterSettings cluster;
  if (field["kubeconfig"]) cluster.kubeconfig = folder / field["kubeconfig"].text();
  cluster.space = field["namespace"].text();
  cluster.name = field["name"].text(cluster.name);
  if (!net::is_label(cluster.name) || cluster.name.size() > 24 || std::isalpha(cluster.name.front()) == 0)
    field["name"].fail("use up to 24 lower-case letters, digits and '-', with a letter first");
  cluster.controller = field["controller"].text("saccade");
  field["controller"].blamed([&] { return net::Address::parse(cluster.controller); });
  cluster.site = {field.required("image").text(), field["secret"].text(cluster.site.secret), field["claim"].text(),
                  field["mount"].text(cluster.site.mount)};
  return cluster;
}

void read_fleet_access(const Field& field, fleet::Settings& settings) {
  const Field listen = field["listen"];
  if (listen) settings.listen = listen.blamed([&] { return net::Address::parse(listen.text(), fleet::kControlPort); });
  settings.key = field["key"].text(environment(net::Mesh::kKeyVariable).value_or(""));
  const std::vector<fleet::Node>& nodes = settings.topology.nodes;
  const bool any_remote = std::ranges::any_of(nodes, &fleet::Node::remote);
  if (settings.cluster && any_remote) field["kubernetes"].fail("starts every agent itself, so no node can be 'remote'");
  if (settings.cluster && std::ranges::any_of(nodes, [](const fleet::Node& node) { return !node.interface.empty(); }))
    field["kubernetes"].fail("a pod cannot see its node's traffic, so no node can have an 'interface'");
  const bool needs_key = settings.cluster || (any_remote && !settings.listen.is_loopback());
  if ((needs_key || !settings.key.empty()) && settings.key.size() < net::Mesh::kShortestKey) {
    field.fail(
        std::format("agents beyond this computer need a key, and a key needs {} characters or more. Set 'key' or {}, "
                    "say to what 'openssl rand -hex 16' prints",
                    net::Mesh::kShortestKey, net::Mesh::kKeyVariable));
  }
  if (settings.listen.is_wildcard() && any_remote && !std::ranges::all_of(nodes, &fleet::Node::remote))
    listen.fail("name this computer's own address, which its agents give to the remote ones");
}

}  // namespace

Seconds parse_latency(std::string_view text) {
  if (to_number(text).value_or(0) != 0) throw UsageError("{} needs a unit, as in 300ms or 2s", quote(text));
  return parse_duration(text);
}

fleet::Settings read_fleet(const Field& field, const std::string& token, const Path& folder) {
  field.allow({"listen", "key", "database", "nodes", "cameras", "models", "tenants", "aggregation", "reconfigure",
               "cushion", "kubernetes"});
  fleet::Settings settings{.database = folder / field["database"].text("fleet.db")};
  read_nodes(field["nodes"], settings.topology);
  read_fleet_cameras(field["cameras"], folder, settings.topology);
  settings.models = read_fleet_models(field["models"], folder, !settings.topology.cameras.empty());
  read_tenants(field["tenants"], token, settings);
  if (field["kubernetes"]) settings.cluster = read_cluster(field["kubernetes"], folder);
  read_fleet_access(field, settings);

  fleet::Policy& policy = settings.policy;
  if (lower(field["aggregation"].text("auto")) != "auto") policy.aggregation = field["aggregation"].duration({}, 0s);
  policy.reconfigure =
      static_cast<fleet::Policy::Reconfigure>(field["reconfigure"].choice(fleet::Policy::kReconfigureNames));
  policy.cushion = field["cushion"].number(policy.cushion, 0.1, 1);
  policy.own_hosts = settings.cluster.has_value();
  return settings;
}

fleet::OffloadOptions read_offload(const Field& field, const std::optional<fleet::Settings>& fleet) {
  if (!fleet) field.fail("needs a 'fleet' at the top of the settings");
  fleet::OffloadOptions options;
  const bool brief = !field.is_map();
  const Field node = brief ? field : field.required("node");
  const fleet::Node& chosen = fleet->topology.nodes[node_in(node, fleet->topology)];
  if (chosen.tier == Tier::kSensor) node.fail("the server cannot run on a sensor");
  options.node = chosen.name;
  if (brief) return options;
  field.allow({"node", "latency", "fps"});
  options.latency = latency_in(field["latency"], options.latency);
  options.rate = field["fps"].number(options.rate, 0.1, 60);
  return options;
}

}  // namespace saccade::server
