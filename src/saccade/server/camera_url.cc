#include "saccade/server/camera_url.h"

#include <algorithm>
#include <array>
#include <map>

#include "saccade/base/config/yaml_field.h"
#include "saccade/base/text.h"

namespace saccade::server {
namespace {

constexpr size_t kNone = std::string_view::npos;

std::string literal(std::string_view text) { return escaped(text, '%', "-._~"); }

/// Escapes what is not escaped yet.
std::string mended(std::string_view text) {
  std::string result;
  for (size_t i = 0; i < text.size(); ++i) {
    const auto is_hex = [&](size_t at) {
      return at < text.size() && std::isxdigit(static_cast<unsigned char>(text[at])) != 0;
    };
    result += text[i] == '%' && is_hex(i + 1) && is_hex(i + 2) ? "%" : literal(text.substr(i, 1));
  }
  return result;
}

struct Parts {
  std::string scheme, login, rest;
};

Parts parts_of(std::string_view url) {
  const size_t start = url.find("://") + 3;
  const std::string_view after = url.substr(start);
  const size_t end = after.rfind('@');
  if (end != kNone && after.find('=', after.find_first_of("/?")) < end) {
    throw Error(
        "its last @ may end a password or be part of a query; give the password as 'password', and write any other @ "
        "as %40");
  }
  return {lower(url.substr(0, start)), std::string(end == kNone ? "" : after.substr(0, end)),
          std::string(end == kNone ? after : after.substr(end + 1))};
}

}  // namespace

bool is_camera_url(std::string_view source) {
  constexpr std::array kSchemes{"rtsp://", "rtsps://", "http://", "https://"};
  return std::ranges::any_of(kSchemes, [&](const char* scheme) { return lower(source).starts_with(scheme); });
}

std::string camera_url(std::string_view written, const std::string& user, const std::string& password) {
  const bool in_pieces = is_camera_url(written);
  Parts parts = parts_of(in_pieces ? std::string(written) : config::expand(written));
  if (in_pieces) {
    parts.rest = config::expand(parts.rest);
    parts.login = config::expand(parts.login, [](std::string_view value) { return escaped(value, '%', ":"); });
  }
  if (std::ranges::any_of(parts.rest, [](unsigned char c) { return c <= ' '; }))
    throw Error("a URL cannot hold spaces or line breaks");
  const std::string_view login = parts.login;
  const size_t colon = login.find(':');
  const std::string name = user.empty() ? mended(login.substr(0, colon)) : literal(user);
  const std::string secret = !password.empty() ? literal(password)
                             : colon == kNone  ? ""
                                               : mended(login.substr(colon + 1));
  return parts.scheme + (name.empty() && secret.empty() ? "" : name + ":" + secret + "@") + parts.rest;
}

std::string origin_of(std::string_view url) {
  if (!is_camera_url(url)) return "";
  const size_t start = url.find("://") + 3;
  const std::string scheme = lower(url.substr(0, start));
  url.remove_prefix(std::max(start, url.rfind('@') + 1));
  const std::string host = lower(url.substr(0, url.find_first_of("/?#")));
  static const std::map<std::string, std::string> kPorts{
      {"rtsp://", ":554"}, {"rtsps://", ":322"}, {"http://", ":80"}, {"https://", ":443"}};
  const bool has_port = host.find(':') != kNone && !host.ends_with(']');
  return scheme + host + (has_port ? "" : kPorts.at(scheme));
}

}  // namespace saccade::server
