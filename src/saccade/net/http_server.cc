#include "saccade/net/http_server.h"

#define CPPHTTPLIB_LISTEN_BACKLOG 128
#define CPPHTTPLIB_KEEPALIVE_TIMEOUT_CHECK_INTERVAL_USECOND 200000
#include <httplib.h>

#include <future>

#include "saccade/base/error.h"
#include "saccade/base/text.h"

namespace saccade::net {
namespace {

constexpr size_t kMostConnections = 96;
constexpr size_t kLargestBody = 256'000;

/// httplib's own pool may leave a connection waiting behind long ones, though it has threads to spare.
class ThreadEach final : public httplib::TaskQueue {
 public:
  bool enqueue(std::function<void()> work) override {
    std::erase_if(running_, [](const auto& one) { return one.wait_for(0s) == std::future_status::ready; });
    if (running_.size() >= kMostConnections) return false;
    running_.push_back(std::async(std::launch::async, std::move(work)));
    return true;
  }
  void shutdown() override { running_.clear(); }

 private:
  std::vector<std::future<void>> running_;
};

void answer(const HttpServer::Handler& handler, const httplib::Request& asked, httplib::Response& answered) {
  Request request{
      asked.method == "HEAD" ? "GET" : asked.method, asked.path, {asked.params.begin(), asked.params.end()}};
  request.body = asked.body;
  for (const auto& [name, value] : asked.headers) request.headers[lower(name)] = value;
  Response response = handler(request);
  answered.status = response.status;
  for (const auto& [name, value] : response.headers) answered.set_header(name, value);
  if (!response.pieces) return answered.set_content(std::move(response.body), response.type);
  answered.set_chunked_content_provider(
      response.type, [pieces = std::move(response.pieces)](size_t /*offset*/, httplib::DataSink& sink) {
        try {
          const std::optional<std::string> piece = pieces();
          if (!piece) sink.done();
          return !piece || piece->empty() || sink.write(piece->data(), piece->size());
        } catch (const std::exception&) {
          return false;  // the missing last chunk tells the client
        }
      });
}

}  // namespace

struct HttpServer::State {
  httplib::Server server;
  std::jthread listener;
};

HttpServer::HttpServer(const std::string& host, int port) : state_(std::make_unique<State>()), port_(port) {
  httplib::Server& server = state_->server;
  server.new_task_queue = [] { return new ThreadEach; };
  server.set_payload_max_length(kLargestBody).set_tcp_nodelay(true);
  // The default, SO_REUSEPORT, would let a second server share the port unnoticed.
  server.set_socket_options([](socket_t socket) { httplib::set_socket_opt(socket, SOL_SOCKET, SO_REUSEADDR, 1); });
  errno = 0;
  if (port == 0) port_ = server.bind_to_any_port(host);
  if (port == 0 ? port_ < 0 : !server.bind_to_port(host, port)) {
    throw Error("cannot listen on {}:{}: {}", host, port, errno != 0 ? std::strerror(errno) : "no such address");
  }
}

void HttpServer::start(Handler handler) {
  httplib::Server& server = state_->server;
  const httplib::Server::Handler route = std::bind_front(answer, std::move(handler));
  // Regular expressions would recurse for each character of a long path.
  std::string pattern;
  for (int depth = 0; depth < 4; ++depth) {
    pattern += std::format("/:{}", depth);
    server.Get(pattern, route).Post(pattern, route).Put(pattern, route).Patch(pattern, route).Delete(pattern, route);
  }
  server.set_error_handler([](const httplib::Request&, httplib::Response& response) {
    if (response.body.empty())
      response.set_content(std::format(R"({{"error":"{}"}})", httplib::status_message(response.status)),
                           "application/json");
  });
  state_->listener = std::jthread([&server] { server.listen_after_bind(); });
  server.wait_until_ready();
}

HttpServer::~HttpServer() { state_->server.stop(); }

}  // namespace saccade::net
