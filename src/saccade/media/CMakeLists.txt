saccade_module(media USES base image PRIVATE PkgConfig::FFmpeg DCMTK::dcmdata DCMTK::dcmimage DCMTK::dcmjpeg DCMTK::dcmjpls
  OpenSSL::SSL Tiff)
