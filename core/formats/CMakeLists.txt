pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)

add_library(sightline-formats STATIC
  readers.c
  common/cursor.c common/draft.c common/faces.c common/input.c common/roles.c
  nel/appearance.c nel/group.c nel/library.c nel/shape.c nel/stream.c
  obj/obj.c obj/statements.c
  quake3/brushes.c quake3/cells.c quake3/entities.c quake3/hull.c quake3/map.c quake3/patches.c
  quake3/quake3.c
  world/document.c world/files.c world/json.c world/parts.c world/properties.c world/systems.c
  world/values.c world/world_file.c
)
target_include_directories(sightline-formats PUBLIC include PRIVATE .)
target_link_libraries(sightline-formats PUBLIC sightline-types
                                        PRIVATE sightline-support PkgConfig::JANSSON)

install(TARGETS sightline-formats)
install(DIRECTORY include/ TYPE INCLUDE)
