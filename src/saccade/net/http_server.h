#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

namespace saccade::net {

struct Request {
  std::string method;  ///< HEAD comes as GET.
  std::string path;
  std::map<std::string, std::string> query;
  std::map<std::string, std::string> headers;  ///< By names in lower case.
  std::string body;

  [[nodiscard]] std::string header(const std::string& name) const {
    return headers.contains(name) ? headers.at(name) : "";
  }
};

struct Response {
  int status = 200;
  std::string type;
  std::string body;
  std::map<std::string, std::string> headers;
  /// Instead of a body: called for piece after piece, until it gives none or the client is gone.
  std::function<std::optional<std::string>()> pieces;
};

/// Serves each connection on a thread of its own. Bodies over 256 kB get 413. Connections beyond 96 are
/// closed, as is any that takes or sends nothing for 5 seconds.
class HttpServer {
 public:
  using Handler = std::function<Response(const Request&)>;

  /// Throws if the address cannot be had. Port 0 takes any that is free.
  HttpServer(const std::string& host, int port);
  ~HttpServer();

  [[nodiscard]] int port() const { return port_; }
  void start(Handler handler);

 private:
  struct State;
  std::unique_ptr<State> state_;
  int port_;
};

}  // namespace saccade::net
