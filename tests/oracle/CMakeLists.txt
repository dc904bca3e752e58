pkg_check_modules(GMP REQUIRED IMPORTED_TARGET gmp)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(oracle STATIC ${sources})
target_include_directories(oracle PUBLIC ..)
target_link_libraries(oracle PUBLIC sightline-types m PRIVATE PkgConfig::GMP)
