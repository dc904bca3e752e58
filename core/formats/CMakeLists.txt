pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)

add_library(sightline-formats STATIC
  readers.c
  common/cursor.c common/draft.c common/faces.c common/input.c common/roles.c
  obj/obj.c obj/statements.c
  quake3/brushes.c quake3/cells.c quake3/entities.c quake3/hull.c quake3/map.c quake3/patches.c
  quake3/quake3.c
)
target_include_directories(sightline-formats PUBLIC include PRIVATE .)
target_link_libraries(sightline-formats PUBLIC sightline-types
                                        PRIVATE sightline-support PkgConfig::JANSSON)

install(TARGETS sightline-formats)
install(DIRECTORY include/ TYPE INCLUDE)
