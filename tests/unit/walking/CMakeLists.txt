add_library(walking-test-support STATIC ff7_files.c)
target_include_directories(walking-test-support PUBLIC .)
target_link_libraries(walking-test-support PUBLIC test-support oracle)

add_library(walking-steps STATIC steps.c)
target_link_libraries(walking-steps PUBLIC test-worlds sightline-formats)
sightline_test(steps_soup LIBRARIES walking-steps)

# These need outside data.
sightline_test(steps_dungeon LIBRARIES walking-steps)
sightline_test(steps_quake3 LIBRARIES walking-steps)
