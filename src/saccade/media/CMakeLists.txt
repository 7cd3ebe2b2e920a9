saccade_module(media USES base engine PRIVATE PkgConfig::FFmpeg OpenSSL::SSL DCMTK::dcmdata DCMTK::dcmjpeg DCMTK::dcmjpls)
