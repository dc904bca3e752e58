pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
pkg_check_modules(FORMAT_LIBRARIES REQUIRED IMPORTED_TARGET GLOBAL draco libxml-2.0 zlib)
pkg_check_modules(PNG REQUIRED IMPORTED_TARGET GLOBAL libpng)
pkg_check_modules(ZIP REQUIRED IMPORTED_TARGET GLOBAL libzip)
find_package(meshoptimizer CONFIG REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
add_library(sightline-formats STATIC ${sources})
set_target_properties(sightline-formats PROPERTIES CXX_STANDARD 14 CXX_VISIBILITY_PRESET hidden
                                                   VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(sightline-formats PUBLIC include PRIVATE .)
target_link_libraries(sightline-formats
  PUBLIC sightline-types
  PRIVATE sightline-common sightline-geometry sightline-rows PkgConfig::FORMAT_LIBRARIES PkgConfig::JANSSON
          PkgConfig::PNG PkgConfig::ZIP meshoptimizer::meshoptimizer Threads::Threads)
