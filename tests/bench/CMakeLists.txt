find_package(embree CONFIG REQUIRED)
find_path(RECAST_INCLUDE_DIR Recast.h PATH_SUFFIXES recastnavigation REQUIRED)
find_library(RECAST_LIBRARY Recast REQUIRED)
find_library(DETOUR_LIBRARY Detour REQUIRED)

add_library(bench-detour STATIC detour.cpp)
target_include_directories(bench-detour PRIVATE ..)
target_include_directories(bench-detour SYSTEM PRIVATE ${RECAST_INCLUDE_DIR})
target_link_libraries(bench-detour PRIVATE ${RECAST_LIBRARY} ${DETOUR_LIBRARY})

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(sightline-bench ${sources})
target_link_libraries(sightline-bench PRIVATE
  oracle sightline sightline-client sightline-formats sightline-proto sightline-common sightline-geometry
  bench-detour embree PkgConfig::LIBUV Threads::Threads)
# conda-forge's Embree needs the newer C++ library beside it, which is found only at run time.
target_link_options(sightline-bench PRIVATE LINKER:--allow-shlib-undefined)
target_compile_definitions(sightline-bench PRIVATE
  _DEFAULT_SOURCE DAEMON_PROGRAM="$<TARGET_FILE:sightlined>"
  PYTHON_RIVAL="${CMAKE_CURRENT_SOURCE_DIR}/python_rival.py")
add_dependencies(sightline-bench sightlined)
