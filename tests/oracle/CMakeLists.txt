pkg_check_modules(GMP REQUIRED IMPORTED_TARGET gmp)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(oracle STATIC ${sources})
target_include_directories(oracle PUBLIC ..)
target_link_libraries(oracle PUBLIC sightline-types m PRIVATE PkgConfig::GMP)
if(SIGHTLINE_SANITIZE)
  # It tries every triangle, and would take most of a sanitized run's time.
  target_compile_options(oracle PRIVATE -fno-sanitize=all -O2)
endif()
