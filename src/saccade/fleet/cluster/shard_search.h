#pragma once

#include "saccade/net/http_client.h"
#include "saccade/output/json.h"

namespace saccade::cluster {

/// Without their last slashes. Throws UsageError for one that is no HTTP URL, or is given twice.
std::vector<std::string> shard_urls(const std::vector<std::string>& written);

/// Puts one search to every server at once, and merges the answers as /api/library/search gives them. The servers that
/// did not answer, and the shards that none of them holds, are in "missing_shards" and among the warnings.
/// `search` has all but its URL. Throws if none answers.
output::Json search_shards(const std::vector<std::string>& urls, const net::Call& search, size_t limit);

}  // namespace saccade::cluster
