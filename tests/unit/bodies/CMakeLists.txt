add_library(test-characters STATIC characters.c roaming.c)
target_link_libraries(test-characters PUBLIC test-walkers)

foreach(name move move_soups pushing riding sweep sweep_soups)
  sightline_test(${name} LIBRARIES test-characters)
endforeach()

# These need outside data.
sightline_test(sweep_quake3 SOURCES ../formats/raw_map.c LIBRARIES test-walkers)
sightline_test(move_levels SOURCES ../formats/raw_map.c LIBRARIES test-characters)

# GCC 12 for ARM crashes when it vectorises this file.
set_source_files_properties(roaming.c PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize)
