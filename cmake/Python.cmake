# The Python package, in python/saccade of the build folder, wherever Python has nanobind. scikit-build-core sets SKBUILD.
if(CMAKE_CROSSCOMPILING)
  return()
endif()
find_package(Python 3.10 QUIET COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
if(SKBUILD)
  execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_DIR
    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  find_package(nanobind CONFIG REQUIRED)
  # Debian's Python.h includes a file from there, where conda's compiler does not look.
  add_compile_options(-idirafter/usr/include)
elseif(Python_FOUND)
  # As a glob, so that installing it later is noticed.
  file(GLOB nanobind_folder CONFIGURE_DEPENDS ${Python_SITELIB}/nanobind/cmake)
  find_package(nanobind CONFIG QUIET PATHS ${nanobind_folder} NO_DEFAULT_PATH)
endif()
if(NOT nanobind_FOUND)
  return()
endif()

nanobind_add_module(saccade_python STABLE_ABI NB_SUPPRESS_WARNINGS python/native.cc)
# nanobind's own sources are not ours to lint.
get_target_property(nanobind_library saccade_python LINK_LIBRARIES)
list(FILTER nanobind_library INCLUDE REGEX "^nanobind")
target_compile_options(${nanobind_library} PRIVATE -w)
set_target_properties(${nanobind_library} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

set(package ${PROJECT_BINARY_DIR}/python/saccade)
set_target_properties(saccade_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package})
target_link_libraries(saccade_python PRIVATE saccade_api)

file(MAKE_DIRECTORY ${package})
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/python/saccade python/saccade/*.*)
foreach(source IN LISTS sources)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/python/saccade/${source} ${package}/${source} SYMBOLIC)
endforeach()
file(CREATE_LINK ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${package}/bin SYMBOLIC)

if(SKBUILD)
  install(TARGETS saccade_python DESTINATION saccade COMPONENT wheel)
  install(TARGETS saccade DESTINATION saccade/bin COMPONENT wheel)
  install(CODE "
    execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND \"${Python_EXECUTABLE}\" \"${PROJECT_SOURCE_DIR}/python/packaging/bundle.py\"
      \"\${CMAKE_INSTALL_PREFIX}/saccade\" \"$<TARGET_FILE:saccade_api>\" \"${PROJECT_SOURCE_DIR}/build\")" COMPONENT wheel)
endif()
