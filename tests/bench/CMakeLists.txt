find_package(embree CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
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

add_executable(sightline-survey-timer survey/timer.c measure.c)
target_include_directories(sightline-survey-timer PRIVATE .. ${PROJECT_SOURCE_DIR}/client/c)
target_link_libraries(sightline-survey-timer PRIVATE sightline-service sightline-client sightline-formats)
target_compile_definitions(sightline-survey-timer PRIVATE _DEFAULT_SOURCE)
add_dependencies(sightline-survey-timer sightlined sightline-cli)
