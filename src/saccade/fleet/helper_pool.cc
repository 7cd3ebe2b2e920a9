#include "saccade/fleet/helper_pool.h"

#include <ranges>

#include "saccade/base/error.h"
#include "saccade/base/printable.h"

namespace saccade::fleet {
namespace {

constexpr Seconds kSilentAfter = 1.5s;      // six probes
constexpr Seconds kForgottenAfter = 10min;  // a helper that came to us, until when its silence is warned of
constexpr size_t kMostHelpers = 64;

}  // namespace

HelperPool::HelperPool(std::shared_ptr<inference::InferenceService> service, HandOver allowed)
    : service_(std::move(service)), allowed_(allowed), fronts_(std::max(service_->workers(), 1)) {
  const bool has_front = inference::StagedDetector::can_run({.kind = inference::RuntimeOptions::Kind::kNative});
  if (allowed_ == HandOver::kAuto && !has_front) allowed_ = HandOver::kPictures;
}

void HelperPool::start(const std::string& key) {
  key_ = key;
  thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

HelperPool::Pairing HelperPool::listen(const net::Address& address) {
  const std::scoped_lock lock(opening_, mutex_);
  if (!listener_) {
    const std::string key = net::Mesh::random_key();
    listener_ = mesh_.emplace(key).listen(address, kLargestControlMessage);
    port_ = listener_->port();
    start(key);
  }
  return {port_, key_};
}

void HelperPool::connect(const std::string& key, const std::map<std::string, std::string>& addresses) {
  const std::scoped_lock lock(opening_, mutex_);
  addresses_ = addresses;
  if (mesh_ || addresses.empty()) return;
  mesh_.emplace(key);
  start(key);
}

void HelperPool::close() {
  const std::scoped_lock closing(opening_);
  thread_ = {};
  const std::scoped_lock lock(mutex_);
  for (Helper& helper : helpers_ | std::views::values) take_back(helper);
  helpers_.clear();
  listener_.reset();
  mesh_.reset();
}

void HelperPool::observe_load(double busy, Seconds period) {
  const std::scoped_lock lock(mutex_);
  excess_.observe(busy, period);
}

std::optional<HelperPool::Ticket> HelperPool::reserve(double pixels) {
  // A burst, or another program, fills the queue before the CPUs' use shows it.
  const bool queued = std::cmp_greater(service_->unfinished(), 2 * service_->workers());
  const std::scoped_lock lock(mutex_);
  if (!excess_.take() && !queued) return std::nullopt;
  const Seconds now = real_clock().now();
  std::optional<Ticket> ticket;
  Seconds soonest = Seconds::max();
  for (const auto& [peer, helper] : helpers_) {
    const std::optional<HelperLink::Choice> choice = helper.link.choose(now, pixels, allowed_);
    if (!choice || choice->delay >= soonest) continue;
    soonest = choice->delay;
    ticket = {peer, last_task_ + 1, choice->coding};
  }
  if (!ticket) return ticket;
  Helper& helper = helpers_.at(ticket->helper);
  helper.link.begin(++last_task_, now, ticket->coding, pixels);
  ticket->reply = (helper.pending[last_task_] = {ticket->coding}).reply.get_future();
  return ticket;
}

void HelperPool::post(const Ticket& ticket, const std::string& payload) {
  const std::scoped_lock lock(mutex_);
  const auto found = helpers_.find(ticket.helper);
  if (found == helpers_.end() || !found->second.pending.contains(ticket.task)) return;  // it was taken back meanwhile
  Helper& helper = found->second;
  if (payload.empty()) {
    helper.pending.extract(ticket.task).mapped().reply.set_value("");
    return helper.link.forget(ticket.task);
  }
  helper.pending.at(ticket.task).unsent =
      encode({.kind = Message::Kind::kDetect, .number = ticket.task, .payload = payload});
  wakeup_.notify();
}

std::future<inference::InferenceResult> HelperPool::submit(const inference::InferenceRequest& request,
                                                           RunHere run_here) {
  std::optional<Ticket> ticket = reserve(1.0 * request.input->shape[2] * request.input->shape[3]);
  if (!ticket) return run_here();
  DetectionTask task;
  fronts_.acquire();
  try {
    task = DetectionTask::of(request, ticket->coding, service_->pool());
  } catch (const std::exception&) {
    ticket->reply = {};
  }
  fronts_.release();
  post(*ticket, task.payload);
  if (!ticket->reply.valid()) return run_here();
  return std::async(std::launch::deferred, [task = std::move(task), reply = std::move(ticket->reply),
                                            run_here = std::move(run_here)]() mutable {
    try {
      return task.result(reply.get().value());
    } catch (const std::exception&) {
      return run_here().get();
    }
  });
}

void HelperPool::take_back(Helper& helper) {
  helper.given_up = real_clock().now();
  helper.link.give_up(helper.given_up);
  helper.status.taken_back += std::ssize(helper.pending);
  for (auto& [task, pending] : std::exchange(helper.pending, {})) pending.reply.set_value(std::nullopt);
}

void HelperPool::follow_addresses() {
  const Seconds now = real_clock().now();
  for (auto each = helpers_.begin(); each != helpers_.end();) {
    auto& [peer, helper] = *each;
    const bool stays = listener_ ? now - helper.heard < kForgottenAfter
                                 : addresses_.contains(peer) && addresses_.at(peer) == helper.address;
    if (!stays) take_back(helper);
    each = stays ? std::next(each) : helpers_.erase(each);
  }
  for (const auto& [name, address] : addresses_) {
    if (helpers_.contains(name)) continue;
    Helper& helper = helpers_[name] = {.status = {name}, .address = address, .heard = now};
    try {
      helper.socket = mesh_->connect(net::Address::parse(address), kLargestControlMessage);
    } catch (const Error& error) {
      helper.status.problem = error.what();
    }
  }
}

void HelperPool::receive(const std::string& peer, std::string_view bytes) try {
  using enum Message::Kind;
  constexpr size_t kLongestName = 64;
  constexpr int64_t kMostWorkers = 1024;
  Message message = decode(bytes);
  const Seconds now = real_clock().now();
  if (message.kind == kHeartbeat && listener_ && !helpers_.contains(peer)) {
    const std::string name = printable_line(message.subject.substr(0, kLongestName));
    std::erase_if(helpers_, [&](const auto& entry) {  // its former self
      return entry.second.status.name == name && now - entry.second.heard > kSilentAfter &&
             entry.second.pending.empty();
    });
    if (helpers_.size() < kMostHelpers) helpers_[peer].status.name = name;
  }
  if (!helpers_.contains(peer)) return;
  Helper& helper = helpers_.at(peer);
  helper.heard = now;
  if (message.kind == kGoodbye && listener_) {
    take_back(helper);
    helpers_.erase(peer);
  } else if (message.kind == kOffer && message.sent > helper.given_up) {  // so the link has drained since
    const bool alike = message.subject == detector_digest();
    helper.status.problem = alike ? "" : "it has another release of the detector";
    helper.link.on_offer(now, std::max<Seconds>(now - message.sent, 0s),
                         alike ? static_cast<int>(std::clamp<int64_t>(message.number, 0, kMostWorkers)) : 0);
  } else if (message.kind == kDetected && helper.pending.contains(message.number)) {
    if (message.payload.empty()) return take_back(helper);
    Pending pending = std::move(helper.pending.extract(message.number).mapped());
    helper.link.on_reply(message.number, now, message.sent, message.coding);
    ++(pending.coding == Coding::kFeatures ? helper.status.features : helper.status.pictures);
    pending.reply.set_value(std::move(message.payload));
  }
} catch (const Error& error) {
  if (helpers_.contains(peer)) helpers_.at(peer).status.problem = error.what();
}

void HelperPool::send(const std::string& peer, Helper& helper, bool probe) {
  const Seconds now = real_clock().now();
  std::optional<net::Socket>& socket = listener_ ? listener_ : helper.socket;
  bool failed = !socket || helper.link.is_overdue(now) || now - helper.heard > kSilentAfter;
  if (socket && probe) failed = !socket->send(encode({.kind = Message::Kind::kProbe, .sent = now}), peer) || failed;
  for (auto& [task, pending] : helper.pending) {
    const std::string bytes = std::exchange(pending.unsent, {});
    if (failed || bytes.empty()) continue;
    failed = !socket->send(bytes, peer);
    helper.link.on_sent(task, now, bytes.size());
    helper.status.sent_bytes += std::ssize(bytes);
  }
  if (failed && (helper.link.workers() > 0 || !helper.pending.empty())) take_back(helper);
}

void HelperPool::run(const std::stop_token& stop) {
  constexpr Seconds kLongestWait = 50ms;  // by which an overdue task may be noticed late
  const std::stop_callback waking(stop, [this] { wakeup_.notify(); });
  for (Seconds probed{}; !stop.stop_requested();) {
    wakeup_.clear();
    std::vector<net::Socket*> sockets;
    std::unique_lock lock(mutex_);
    const bool probe = real_clock().now() - probed >= kHeartbeatPeriod;
    if (probe) {
      probed = real_clock().now();
      follow_addresses();
    }
    if (listener_) {
      while (const auto message = listener_->receive()) receive(message->peer, message->body);
      sockets.push_back(&*listener_);
    }
    for (auto& [peer, helper] : helpers_) {
      while (const auto message = helper.socket ? helper.socket->receive() : std::nullopt) receive(peer, message->body);
      if (helper.socket) sockets.push_back(&*helper.socket);
      send(peer, helper, probe);
    }
    lock.unlock();
    net::Socket::wait(sockets, kLongestWait, wakeup_.descriptor);
  }
}

std::vector<HelperPool::HelperStatus> HelperPool::status() const {
  const std::scoped_lock lock(mutex_);
  std::vector<HelperStatus> all;
  for (const Helper& helper : helpers_ | std::views::values) {
    HelperStatus& status = all.emplace_back(helper.status);
    status.workers = helper.link.workers();
    if (status.problem.empty() && real_clock().now() - helper.heard > kSilentAfter)
      status.problem = "it does not answer";
  }
  return all;
}

double HelperPool::excess() const {
  const std::scoped_lock lock(mutex_);
  return excess_.share();
}

}  // namespace saccade::fleet
