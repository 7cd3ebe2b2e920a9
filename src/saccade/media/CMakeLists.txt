saccade_module(media USES base PRIVATE PkgConfig::FFmpeg)
