#include "saccade/net/http_server.h"

#define CPPHTTPLIB_LISTEN_BACKLOG 128
#define CPPHTTPLIB_KEEPALIVE_TIMEOUT_CHECK_INTERVAL_USECOND 200000
#include <httplib.h>

#include <fstream>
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

Request request_of(const httplib::Request& asked) {
  Request request{
      asked.method == "HEAD" ? "GET" : asked.method, asked.path, {asked.params.begin(), asked.params.end()}};
  request.body = asked.body;
  for (const auto& [name, value] : asked.headers) request.headers[lower(name)] = value;
  request.abandoned = asked.is_connection_closed;
  return request;
}

/// httplib has one limit for all bodies, which also bounds what it reads of a refused one. So that this can stay
/// small, an upload is read as a series of bodies within it.
bool read_in_slices(httplib::Request& asked, const httplib::ContentReader& reader,
                    const std::function<bool(std::string_view)>& take) {
  size_t left = asked.get_header_value_u64("Content-Length");
  bool whole = !asked.has_header("Transfer-Encoding");
  for (const char* name : {"Content-Type", "Content-Encoding"}) asked.headers.erase(name);
  const auto state_length = [&](const std::string& length) {
    asked.headers.erase("Content-Length");
    asked.headers.emplace("Content-Length", length);
  };
  while (whole && left > 0) {
    const size_t slice = std::min(left, kLargestBody / 2);
    state_length(std::to_string(slice));
    whole = reader([&](const char* bytes, size_t count) { return take({bytes, count}); });
    left -= slice;
  }
  // Failing to drain the rest makes httplib close the connection, so that the rest is never taken for a request.
  if (!whole) state_length("unknown");
  asked.body_consumed_ = whole;
  return whole;
}

void deliver(Response response, const httplib::Request& asked, httplib::Response& answered) {
  const bool ranged = response.headers.contains("Accept-Ranges") &&
                      (!asked.has_header("If-Range") || asked.get_header_value("If-Range") == response.headers["ETag"]);
  if (!ranged) answered.status = response.status;  // left unset, httplib gives 200 or 206
  for (const auto& [name, value] : response.headers) answered.set_header(name, value);
  if (!response.file.empty()) {
    const auto file = std::make_shared<std::ifstream>(response.file, std::ios::binary | std::ios::ate);
    const auto send = [file](size_t offset, size_t length, httplib::DataSink& sink) {
      std::string piece(std::min<size_t>(length, 256 << 10), 0);
      file->seekg(static_cast<std::streamoff>(offset)).read(piece.data(), std::ssize(piece));
      return file->good() && sink.write(piece.data(), piece.size());
    };
    return answered.set_content_provider(std::max<std::streamoff>(file->tellg(), 0), response.type, send);
  }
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

bool use_files(SSL* connection, const TlsFiles& files) {
  return SSL_use_certificate_chain_file(connection, files.certificate.c_str()) == 1 &&
         SSL_use_PrivateKey_file(connection, files.key.c_str(), SSL_FILETYPE_PEM) == 1 &&
         SSL_check_private_key(connection) == 1;
}

/// `files` must outlive the server.
std::unique_ptr<httplib::Server> tls_server(TlsFiles& files) {
  auto server = std::make_unique<httplib::SSLServer>([&](httplib::tls::ctx_t any) {
    auto* context = static_cast<SSL_CTX*>(any);
    SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
    SSL_CTX_set_default_passwd_cb(context, [](char*, int, int, void*) { return 0; });  // else it asks on the terminal
    SSL_CTX_set_cert_cb(
        context,
        [](SSL* connection, void* named) { return use_files(connection, *static_cast<TlsFiles*>(named)) ? 1 : 0; },
        &files);
    const std::unique_ptr<SSL, void (*)(SSL*)> trial(SSL_new(context), SSL_free);
    return use_files(trial.get(), files);
  });
  if (!server->is_valid())
    throw Error("{} and {} are not a certificate and its key, in PEM and without a password",
                files.certificate.string(), files.key.string());
  return server;
}

}  // namespace

Response with_ranges(Response response) {
  response.headers.insert(
      {{"Accept-Ranges", "bytes"}, {"ETag", std::format("\"{}\"", sha256(response.body).substr(0, 24))}});
  return response;
}

struct HttpServer::State {
  TlsFiles tls;
  std::unique_ptr<httplib::Server> server;
  std::jthread listener;
};

HttpServer::HttpServer(const std::string& host, int port, const std::optional<TlsFiles>& tls)
    : state_(std::make_unique<State>()), port_(port) {
  state_->server = tls ? tls_server(state_->tls = *tls) : std::make_unique<httplib::Server>();
  httplib::Server& server = *state_->server;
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

void HttpServer::start(Handler handler, const std::vector<std::string>& upload_paths) {
  httplib::Server& server = *state_->server;
  const auto upload = [handler](const httplib::Request& asked, httplib::Response& answered,
                                const httplib::ContentReader& reader) {
    Request request = request_of(asked);
    request.read_body = [&](const std::function<bool(std::string_view)>& take) {
      return read_in_slices(const_cast<httplib::Request&>(asked), reader, take);
    };
    deliver(handler(request), asked, answered);
  };
  for (const std::string& path : upload_paths) server.Post(path, upload);
  const httplib::Server::Handler route = [handler = std::move(handler)](const httplib::Request& asked,
                                                                        httplib::Response& answered) {
    deliver(handler(request_of(asked)), asked, answered);
  };
  // Regular expressions would recurse for each character of a long path.
  std::string pattern;
  for (int depth = 0; depth < 8; ++depth) {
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

HttpServer::~HttpServer() { state_->server->stop(); }

}  // namespace saccade::net
