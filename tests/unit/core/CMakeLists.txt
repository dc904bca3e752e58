foreach(name clip ground instances movers scenes screens sight soups stopping visible walks)
  sightline_test(${name} LIBRARIES test-worlds)
endforeach()

sightline_test(cluster_links LIBRARIES test-worlds Threads::Threads)
sightline_test(engine_walks LIBRARIES test-worlds sightline-formats PkgConfig::JANSSON)
sightline_test(map_answers LIBRARIES test-worlds sightline-formats)
sightline_test(matches SOURCES ../../support/match.c LIBRARIES test-worlds)
sightline_test(spreading SOURCES ../../support/match.c LIBRARIES test-worlds Threads::Threads)

sightline_test(interest_scenes SOURCES arena.c LIBRARIES test-worlds)
sightline_test(interest_levels LIBRARIES test-worlds sightline-formats)
sightline_test(interest LIBRARIES test-worlds)
sightline_test(interest_limits LIBRARIES test-worlds test-failing-allocator)
