pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
pkg_check_modules(ASSIMP REQUIRED IMPORTED_TARGET GLOBAL assimp)
pkg_check_modules(PNG REQUIRED IMPORTED_TARGET GLOBAL libpng)
pkg_check_modules(ZIP REQUIRED IMPORTED_TARGET GLOBAL libzip)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(sightline-formats STATIC ${sources})
target_include_directories(sightline-formats PUBLIC include PRIVATE .)
target_link_libraries(sightline-formats PUBLIC sightline-types
                                        PRIVATE sightline-common sightline-support PkgConfig::ASSIMP PkgConfig::JANSSON
                                                PkgConfig::PNG PkgConfig::ZIP Threads::Threads)
