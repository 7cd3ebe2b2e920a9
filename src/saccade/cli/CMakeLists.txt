# saccade-count has only the command "count", so that ./dev demo need not build the rest.
set(for_counting console.cc count_command.cc count_options.cc help_format.cc inputs.cc many.cc options.cc outputs.cc
  program.cc usage_error.cc video_command.cc)
saccade_module(count_cli USES base media inference output events sampling counting PRIVATE CLI11::CLI11 ONLY ${for_counting})
add_executable(saccade-count count_main.cc)
target_link_libraries(saccade-count PRIVATE saccade_count_cli)
if(SACCADE_COUNT_ONLY)
  return()
endif()

saccade_module(cli USES count_cli image net shots signs enhance fleet training study library pipeline cluster server
  PRIVATE CLI11::CLI11 EXCLUDE main.cc count_main.cc ${for_counting})
foreach(shell bash fish zsh)
  saccade_embed(saccade_cli completion/saccade.${shell})
endforeach()
add_executable(saccade main.cc)
target_link_libraries(saccade PRIVATE saccade_cli)
