find_package(embree CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(sightline-bench ${sources})
target_link_libraries(sightline-bench PRIVATE
  oracle sightline sightline-client sightline-formats sightline-proto sightline-support
  embree PkgConfig::LIBUV Threads::Threads)
target_compile_definitions(sightline-bench PRIVATE
  _DEFAULT_SOURCE DAEMON_PROGRAM="$<TARGET_FILE:sightlined>")
add_dependencies(sightline-bench sightlined)
