saccade_module(live USES base forecast media models engine output analytics adapt watch)
