saccade_module(media USES base engine PRIVATE PkgConfig::FFmpeg DCMTK::dcmdata DCMTK::dcmimage DCMTK::dcmjpeg DCMTK::dcmjpls
  OpenSSL::SSL Tiff)
