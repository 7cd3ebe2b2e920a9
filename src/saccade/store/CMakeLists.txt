saccade_module(store USES base PRIVATE SQLite::SQLite3)
