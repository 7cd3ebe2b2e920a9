saccade_module(media USES base engine PRIVATE PkgConfig::FFmpeg DCMTK::dcmdata DCMTK::dcmjpeg DCMTK::dcmjpls)
