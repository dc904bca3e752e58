foreach(name sweep sweep_soups)
  sightline_test(${name} LIBRARIES test-walkers)
endforeach()

# This needs outside data.
sightline_test(sweep_quake3 SOURCES ../formats/raw_map.c LIBRARIES test-walkers)
