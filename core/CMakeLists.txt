# The public types alone, which the client shares without linking the core.
add_library(sightline-types INTERFACE)
target_include_directories(sightline-types INTERFACE include)

# Private helpers: errors, arrays, pools and plain geometry.
add_library(sightline-support OBJECT support/array.c support/placement.c support/polygon.c
                                     support/pool.c)
target_include_directories(sightline-support PUBLIC support)
target_link_libraries(sightline-support PUBLIC sightline-types m)

add_library(sightline
  src/clip/clip.c src/clip/contents.c src/clip/cut.c
  src/ground/grid.c src/ground/ground.c src/ground/movers.c src/ground/rules.c src/ground/survey.c
  src/live/crowd.c src/live/instance.c src/live/mover.c src/live/moving_tree.c src/live/placing.c
  src/live/probe.c src/live/state.c src/live/table.c src/live/update.c src/live/watch.c
  src/math/box_tree.c src/math/exact.c src/math/hull.c src/math/spots.c
  src/portals/advice.c src/portals/clusters.c src/portals/doors.c src/portals/explain.c
  src/portals/links.c src/portals/look.c src/portals/members.c src/portals/merge.c
  src/portals/order.c src/portals/overlap.c src/portals/portals.c src/portals/view.c
  src/portals/visible.c src/portals/visits.c src/portals/walk.c
  src/query/cameras.c src/query/columns.c src/query/identity.c src/query/lens.c src/query/lists.c
  src/query/marks.c src/query/scratch.c
  src/sight/blockers.c src/sight/crossing.c src/sight/sight.c src/sight/split.c src/sight/tree.c
  src/world/build.c src/world/hash.c src/world/objects.c src/world/systems.c src/world/world.c)
target_include_directories(sightline PRIVATE src)
target_link_libraries(sightline PUBLIC sightline-types PRIVATE sightline-support)

# Compiles the kernels once more, with the given compiler options.
function(sightline_vector_path name)
  add_library(sightline-${name} OBJECT
    src/ground/ground_kernel.c src/sight/block_kernel.c src/sight/hit_kernel.c)
  target_include_directories(sightline-${name} PRIVATE src support)
  target_link_libraries(sightline-${name} PRIVATE sightline-types)
  target_compile_options(sightline-${name} PRIVATE ${ARGN})
  target_sources(sightline PRIVATE $<TARGET_OBJECTS:sightline-${name}>)
endfunction()

sightline_vector_path(portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
  set(avx2 -mavx2 -mfma -mbmi -mbmi2 -mpopcnt)
  sightline_vector_path(avx2 -DSL_WIDE_AVX2 ${avx2})
  sightline_vector_path(avx512 -DSL_WIDE_AVX512 ${avx2} -mavx512f -mavx512vl -mavx512dq -mavx512bw)
endif()

install(TARGETS sightline)
install(DIRECTORY include/sightline DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
