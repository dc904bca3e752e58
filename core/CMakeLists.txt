# The public types alone, which the client shares without linking the core.
add_library(sightline-types INTERFACE)
target_include_directories(sightline-types INTERFACE include)

# Plain geometry, which the readers share.
set(geometry ${CMAKE_CURRENT_SOURCE_DIR}/src/math/placement.c ${CMAKE_CURRENT_SOURCE_DIR}/src/math/polygon.c)
add_library(sightline-geometry OBJECT ${geometry})
target_include_directories(sightline-geometry PUBLIC src)
target_link_libraries(sightline-geometry PUBLIC sightline-common m)

# A file named *_kernel.c is compiled once for each vector path.
file(GLOB_RECURSE kernels CONFIGURE_DEPENDS src/*_kernel.c)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
list(REMOVE_ITEM sources ${kernels} ${geometry})

add_library(sightline ${sources})
target_include_directories(sightline PRIVATE src)
set_source_files_properties(src/base/parallel.c PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE)
target_link_libraries(sightline PUBLIC sightline-types PRIVATE sightline-common sightline-geometry Threads::Threads)

# Compiles the kernels once more, with the given compiler options.
function(sightline_vector_path name)
  add_library(sightline-${name} OBJECT ${kernels})
  target_include_directories(sightline-${name} PRIVATE src)
  target_link_libraries(sightline-${name} PRIVATE sightline-common)
  # Vectors that the baseline lacks are only passed to functions that are inlined.
  target_compile_options(sightline-${name} PRIVATE -fno-trapping-math -Wno-psabi ${ARGN})
  target_sources(sightline PRIVATE $<TARGET_OBJECTS:sightline-${name}>)
endfunction()

sightline_vector_path(portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
  set(avx2 -mavx2 -mfma -mbmi -mbmi2 -mpopcnt)
  sightline_vector_path(avx2 -DSL_WIDE_AVX2 ${avx2})
  sightline_vector_path(avx512 -DSL_WIDE_AVX512 ${avx2} -mavx512f -mavx512vl -mavx512dq -mavx512bw)
endif()
