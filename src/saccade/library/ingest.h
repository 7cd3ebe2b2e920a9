#pragma once

#include "saccade/library/folder_scan.h"

namespace saccade::library {

/// One pass over the jobs: files are read side by side, and recognised, described, linked and committed in order.
/// With `quick`, they are only skimmed. `committed` is called after each.
void ingest(Library& library, std::span<const IngestJob> jobs, bool quick, const AddOptions& options, AddReport& report,
            const std::function<void()>& committed);

}  // namespace saccade::library
