#pragma once

#include "saccade/base/error.h"
#include "saccade/fleet/launcher.h"
#include "saccade/fleet/ledger.h"
#include "saccade/fleet/pod_reconciler.h"
#include "saccade/fleet/protocol_sockets.h"
#include "saccade/fleet/views.h"

namespace saccade::fleet {

class Impossible : public Error {
 public:
  explicit Impossible(Impossibility what) : Error("{}", what.reason), why(std::move(what)) {}
  Impossibility why;
};

class OverQuota : public Error {
 public:
  using Error::Error;
};

/// The tenant of those requests that are made with the server's own token.
inline constexpr const char* kOperator = "operator";

/// The models must be installed. Each package goes to `keep`, under its digest.
std::vector<Card> load_cards(const std::vector<inference::Model>& models,
                             const std::function<void(const std::string&, std::string)>& keep = {});

/// A controller at work: its socket, its ledger and its agents. For any thread.
/// A null `tenant` is the operator, who sees everything and has no quota of its own.
class Service {
 public:
  Service(const Settings& settings, Log log);

  [[nodiscard]] const net::Address& address() const { return socket_.address(); }
  /// Where agents publish results. A broker without a host means nowhere.
  void set_broker(const net::Broker& broker, const std::string& topic);

  /// Cancels the requests of tenants that are gone, and those for cameras that they may no longer use.
  void revoke_all_but(const std::vector<Tenant>& tenants);

  /// Throws UsageError, Impossible or OverQuota. Once it returns, the request survives a restart.
  output::Json submit(Request request, const Tenant* tenant);
  // These give nothing if the tenant has no such request.
  std::optional<output::Json> request(int64_t id, const Tenant* tenant) const;
  std::optional<output::Json> results(int64_t id, int64_t after, const Tenant* tenant) const;
  std::optional<output::Json> cancel(int64_t id, const Tenant* tenant);
  /// The ended ones too.
  output::Json requests(const Tenant* tenant) const;
  output::Json status(const Tenant* tenant) const;
  std::vector<std::string> warnings() const;

  /// For a detector that runs on the fleet; see offload.h.
  struct Offload {
    std::string camera;  ///< With kOffloadPrefix.
    int64_t request = 0;
  };
  Offload open_offload(const std::string& camera, const std::string& node, double rate, Seconds latency,
                       const std::string& model, std::string package);
  void close_offload(const Offload& offload);
  /// Its newest chain that runs.
  std::optional<Target> target_of(const Offload& offload) const;
  void record_result(const Result& result);
  void record_local_run(const Offload& offload);
  net::Mesh& mesh() { return mesh_; }

 private:
  /// Unix time that never jumps.
  class SteadyUnixClock final : public Clock {
   public:
    [[nodiscard]] Seconds now() const override { return origin_ + real_clock().now(); }

   private:
    Seconds origin_ = unix_time() - real_clock().now();
  };

  void resume(Request request);
  void record(const Request& request);
  void check_quota(const Tenant* tenant);
  const Request* find(int64_t id, const Tenant* tenant) const;
  Message answer(const Message& message);
  void run(const std::stop_token& stop);
  void tick();

  Log log_;
  SteadyUnixClock clock_;
  std::string key_;
  net::Mesh mesh_;
  CoordinatorSocket socket_;
  FileLock lock_;
  Ledger ledger_;
  std::map<std::string, std::string> packages_;
  mutable std::mutex mutex_;
  Controller controller_;
  std::map<std::string, Assignment> assignments_;
  net::Broker broker_;
  std::string topic_;
  std::map<int64_t, Request> ended_;
  std::map<std::string, std::deque<Seconds>> submissions_;  ///< By tenant, in the last minute.
  std::map<std::string, Seconds> local_runs_;               ///< By offloading camera, the latest.
  int64_t last_offload_ = 0;
  std::string ledger_problem_;
  std::optional<ClusterSettings> cluster_;
  std::optional<PodReconciler> pods_;        ///< With a cluster.
  std::optional<AgentProcesses> processes_;  ///< Without one.
  std::jthread thread_;
};

}  // namespace saccade::fleet
