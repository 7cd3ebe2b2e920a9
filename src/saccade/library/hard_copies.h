#pragma once

#include "saccade/library/reading.h"
#include "saccade/library/retrieval.h"

namespace saccade::library {

/// For a query in which the plain search found nothing. It reads the query again, with its graphics painted out and cut
/// to each likely inset, and flags what that finds as "overlaid" or "inset".
std::vector<Hit> retrieve_hard_copies(Library& library, const std::string& query, std::span<const Frame> samples,
                                      const RetrievalOptions& options, std::vector<std::string>& warnings);

}  // namespace saccade::library
