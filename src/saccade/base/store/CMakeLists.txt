saccade_module(store USES base PRIVATE Sqlite)
