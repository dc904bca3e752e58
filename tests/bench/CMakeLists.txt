find_package(embree CONFIG REQUIRED)

add_executable(sightline-bench embree.c level.c main.c measure.c rays.c views.c)
target_link_libraries(sightline-bench PRIVATE oracle sightline sightline-formats embree)
