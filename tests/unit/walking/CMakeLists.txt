add_library(walking-test-support STATIC ff7_files.c)
target_include_directories(walking-test-support PUBLIC .)
target_link_libraries(walking-test-support PUBLIC test-support oracle)

add_library(test-walkers STATIC fixture.c level.c long_walks.c places.c site.c snaps.c steps.c)
target_link_libraries(test-walkers PUBLIC test-worlds sightline-formats walking-test-support)

foreach(name ff7_field ff7_map gaps liquids open_floor places_soup random_points snap snap_body standing starts steps_sample steps_soup walk)
  sightline_test(${name} LIBRARIES test-walkers)
endforeach()
sightline_test(places_memory LIBRARIES test-walkers test-failing-allocator)
sightline_test(ff7_files LIBRARIES test-allocations walking-test-support)

# These need outside data.
sightline_test(places_quake3 LIBRARIES test-walkers)
sightline_test(steps_levels LIBRARIES test-walkers)
sightline_test(steps_quake3 LIBRARIES test-walkers)
