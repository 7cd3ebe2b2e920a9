#pragma once

#include <istream>
#include <string_view>

#include "saccade/media/inventory.h"

// Lists the blocks of a file that are not its pictures or sound. FFmpeg passes over those that it does not know, such
// as a phone's motion photo after the end of a JPEG, and to prove a copy complete, every one must be accounted for.
namespace saccade::media {

/// Of a JPEG, PNG, WebP or TIFF. Anything else, and a file whose structure is broken, is of Kind::kOther.
Inventory picture_blocks(std::string_view bytes);

/// Of an MP4 or QuickTime file. False if it may hold more than that and its tracks, as a HEIF picture does.
bool add_movie_boxes(std::istream& file, std::set<InventoryItem>& items);

/// The date, place and camera in EXIF that starts with its TIFF header.
void add_exif_tags(std::string_view exif, std::set<InventoryItem>& items);

}  // namespace saccade::media
