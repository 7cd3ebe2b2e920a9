find_package(ZLIB REQUIRED)
saccade_module(match USES base image inference shots PRIVATE ZLIB::ZLIB)
saccade_embed(saccade_match sift_basis.txt)
