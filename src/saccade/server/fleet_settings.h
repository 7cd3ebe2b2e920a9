#pragma once

#include "saccade/base/config/yaml_field.h"
#include "saccade/fleet/offload.h"

namespace saccade::server {

/// `token` is the server's own. Paths are relative to `folder`.
fleet::Settings read_fleet(const config::Field& field, const std::string& token, const Path& folder);

/// A camera's `fleet`: a node's name, or that and more.
fleet::OffloadOptions read_offload(const config::Field& field, const std::optional<fleet::Settings>& fleet);

/// "300ms" or "1.5s". A bare number could be either, and throws UsageError.
Seconds parse_latency(std::string_view text);

}  // namespace saccade::server
