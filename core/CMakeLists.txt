# The public types alone, which the client shares without linking the core.
add_library(sightline-types INTERFACE)
target_include_directories(sightline-types INTERFACE include)

# Private helpers: errors, arrays, pools and plain geometry.
add_library(sightline-support OBJECT support/array.c support/placement.c support/polygon.c
                                     support/pool.c)
target_include_directories(sightline-support PUBLIC support)
target_link_libraries(sightline-support PUBLIC sightline-types m)
