pkg_check_modules(GMP REQUIRED IMPORTED_TARGET gmp)

add_library(oracle STATIC clip.c ground.c places.c rational.c scene.c sight.c visible.c)
target_include_directories(oracle PUBLIC ..)
target_link_libraries(oracle PUBLIC sightline-types m PRIVATE PkgConfig::GMP)
