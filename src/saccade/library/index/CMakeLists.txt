saccade_module(index USES base store PRIVATE Faiss FaissOpenMp Eigen3::Eigen)
