#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "saccade/base/files.h"

namespace saccade::net {

struct Request {
  std::string method;  ///< HEAD comes as GET.
  std::string path;
  std::multimap<std::string, std::string> query;
  std::map<std::string, std::string> headers;  ///< By names in lower case.
  std::string body;
  /// Instead of a body, in an upload: reads as much as Content-Length states, piece by piece, for as long as `take`
  /// gives true. False unless all was read. Call it once at most.
  std::function<bool(const std::function<bool(std::string_view)>& take)> read_body;
  /// Whether the client has closed the connection.
  std::function<bool()> abandoned = [] { return false; };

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
  Path file;  ///< Instead of either: read as it is sent, in whatever ranges are asked for.
};

/// Lets clients ask for ranges of its body.
Response with_ranges(Response response);

/// In PEM. They are read for each connection, so they may be renewed at any time.
struct TlsFiles {
  Path certificate, key;
};

/// Serves each connection on a thread of its own. Bodies over 256 kB get 413. Connections beyond 96 are
/// closed, as is any that takes or sends nothing for 5 seconds.
class HttpServer {
 public:
  using Handler = std::function<Response(const Request&)>;

  /// Throws if the address cannot be had. Port 0 takes any that is free.
  HttpServer(const std::string& host, int port, const std::optional<TlsFiles>& tls = {});
  ~HttpServer();

  [[nodiscard]] int port() const { return port_; }
  /// A POST to one of the `upload_paths` may have any size, and reaches the handler before its body is read.
  void start(Handler handler, const std::vector<std::string>& upload_paths = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
  int port_;
};

}  // namespace saccade::net
