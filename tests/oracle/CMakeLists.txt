pkg_check_modules(GMP REQUIRED IMPORTED_TARGET gmp)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(oracle STATIC ${sources})
target_include_directories(oracle PUBLIC ..)
target_link_libraries(oracle PUBLIC sightline-types m PRIVATE PkgConfig::GMP)
if(SIGHTLINE_SANITIZE)
  # It tries every triangle, and would take most of a sanitized run's time.
  target_compile_options(oracle PRIVATE -fno-sanitize=all -O2)
endif()

find_path(RECAST_INCLUDE_DIR Recast.h PATH_SUFFIXES recastnavigation REQUIRED)
find_library(RECAST_LIBRARY Recast REQUIRED)
find_library(DETOUR_LIBRARY Detour REQUIRED)
add_library(oracle-detour STATIC detour.cpp)
target_include_directories(oracle-detour PUBLIC ..)
target_include_directories(oracle-detour SYSTEM PRIVATE ${RECAST_INCLUDE_DIR})
target_link_libraries(oracle-detour PRIVATE ${RECAST_LIBRARY} ${DETOUR_LIBRARY})
