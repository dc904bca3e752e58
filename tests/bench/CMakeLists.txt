find_package(embree CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/bodies.c)
add_executable(sightline-bench ${sources})
target_link_libraries(sightline-bench PRIVATE
  oracle sightline sightline-client sightline-formats sightline-proto sightline-common sightline-geometry
  oracle-detour embree PkgConfig::LIBUV Threads::Threads)
# conda-forge's Embree needs the newer C++ library beside it, which is found only at run time.
target_link_options(sightline-bench PRIVATE LINKER:--allow-shlib-undefined)
target_compile_definitions(sightline-bench PRIVATE
  _DEFAULT_SOURCE DAEMON_PROGRAM="$<TARGET_FILE:sightlined>"
  SOURCE_DIR="${PROJECT_SOURCE_DIR}" PACKAGES_DIR="${PROJECT_BINARY_DIR}/tests/packages")
add_dependencies(sightline-bench sightlined)

# Debian has no Jolt. Without it, its two rows are compiled but not offered.
add_library(bench-bodies STATIC bodies.c)
target_link_libraries(bench-bodies PRIVATE oracle)
find_package(Jolt CONFIG QUIET)
if(Jolt_FOUND)
  # conda-forge builds it for distribution, so its headers must leave these out too.
  get_target_property(definitions Jolt::Jolt INTERFACE_COMPILE_DEFINITIONS)
  list(FILTER definitions EXCLUDE REGEX "DEBUG_RENDERER|PROFILE_ENABLED")
  set_target_properties(Jolt::Jolt PROPERTIES INTERFACE_COMPILE_DEFINITIONS "${definitions};NDEBUG")
  add_library(bench-jolt STATIC jolt.cpp)
  target_compile_features(bench-jolt PRIVATE cxx_std_17)
  target_compile_options(bench-jolt PRIVATE -fno-rtti)
  target_include_directories(bench-jolt PRIVATE ..)
  target_link_libraries(bench-jolt PRIVATE Jolt::Jolt)
  target_link_libraries(sightline-bench PRIVATE bench-bodies bench-jolt)
  target_compile_definitions(sightline-bench PRIVATE BENCH_HAS_JOLT)
endif()

add_executable(sightline-survey-timer survey/timer.c measure.c)
target_include_directories(sightline-survey-timer PRIVATE .. ${PROJECT_SOURCE_DIR}/client/c)
target_link_libraries(sightline-survey-timer PRIVATE sightline-service sightline-client sightline-formats)
target_compile_definitions(sightline-survey-timer PRIVATE _DEFAULT_SOURCE)
add_dependencies(sightline-survey-timer sightlined sightline-cli)
