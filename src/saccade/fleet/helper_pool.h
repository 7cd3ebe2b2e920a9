#pragma once

#include <semaphore>

#include "saccade/fleet/hand_over.h"
#include "saccade/fleet/wakeup.h"
#include "saccade/net/mesh.h"

namespace saccade::fleet {

/// The other computers to which this one hands detections while it is busy. A task that is not answered in time is run
/// here after all, so none is lost. For any thread.
class HelperPool final : public inference::Overflow {
 public:
  /// `service` is where requests run otherwise.
  HelperPool(std::shared_ptr<inference::InferenceService> service, HandOver allowed);
  ~HelperPool() override { close(); }

  struct Pairing {
    int port = 0;
    std::string key;
  };
  /// Lets helpers with the key come to this address, from now until close(). If it does already, that stays as it is.
  Pairing listen(const net::Address& address);
  /// Goes to these helpers, by their names, and leaves the others.
  void connect(const std::string& key, const std::map<std::string, std::string>& addresses);
  /// Drops every helper, and the key.
  void close();

  /// Several times a second; see Excess.
  void observe_load(double busy, Seconds period);
  std::future<inference::InferenceResult> submit(const inference::InferenceRequest& request, RunHere run_here) override;

  struct HelperStatus {
    std::string name, problem;
    int workers = 0;
    int64_t pictures = 0, features = 0;  ///< Tasks that it has done.
    int64_t taken_back = 0, sent_bytes = 0;
  };
  [[nodiscard]] std::vector<HelperStatus> status() const;
  [[nodiscard]] double excess() const;

 private:
  struct Pending {
    Coding coding = Coding::kPicture;
    std::promise<std::optional<std::string>> reply;  ///< Nothing if it failed.
    std::string unsent;
  };
  struct Helper {
    HelperStatus status;
    std::string address;  ///< Empty if it came to us.
    std::optional<net::Socket> socket;
    HelperLink link;
    std::map<int64_t, Pending> pending;
    Seconds heard{}, given_up{};
  };
  struct Ticket {
    std::string helper;
    int64_t task = 0;
    Coding coding = Coding::kPicture;
    std::future<std::optional<std::string>> reply;
  };

  std::optional<Ticket> reserve(double pixels);
  void post(const Ticket& ticket, const std::string& payload);
  void start(const std::string& key);
  void run(const std::stop_token& stop);
  void follow_addresses();
  void receive(const std::string& peer, std::string_view bytes);
  void send(const std::string& peer, Helper& helper, bool probe);
  static void take_back(Helper& helper);

  std::shared_ptr<inference::InferenceService> service_;
  HandOver allowed_;
  std::counting_semaphore<> fronts_;  ///< Each that runs at once holds a copy of the network.
  std::mutex opening_;
  mutable std::mutex mutex_;
  std::string key_;
  std::optional<net::Mesh> mesh_;
  std::optional<net::Socket> listener_;
  int port_ = 0;
  std::map<std::string, std::string> addresses_;
  std::map<std::string, Helper> helpers_;  ///< By peer, or by name if we went to it.
  Excess excess_;
  int64_t last_task_ = 0;
  Wakeup wakeup_;
  std::jthread thread_;
};

}  // namespace saccade::fleet
