saccade_module(match USES base kernels models shots PRIVATE Eigen3::Eigen ZLIB::ZLIB)
saccade_embed(saccade_match sift_basis.txt)
