saccade_module(media USES base image PRIVATE PkgConfig::FFmpeg DCMTK::dcmdata DCMTK::dcmimage DCMTK::dcmjpeg DCMTK::dcmjpls
  LittleCms OpenSSL::SSL Tiff WebP WebPDemux)
