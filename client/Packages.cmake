# Lays out the TypeScript and C# packages in build/packages: their sources, and what the generator
# prints for them. It only copies, so it needs neither Node nor .NET.
add_custom_target(sightline-packages ALL)
add_dependencies(sightline-packages sightline-proto)

# sightline_package(LANGUAGE FROM TO [FROM TO]...) takes each generated file and its place in src.
function(sightline_package language)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/${language})
  set(package ${PROJECT_BINARY_DIR}/packages/${language})
  file(GLOB inputs CONFIGURE_DEPENDS LIST_DIRECTORIES false ${source}/* ${source}/src/*)
  set(copies)
  while(ARGN)
    list(POP_FRONT ARGN from to)
    list(APPEND inputs ${SIGHTLINE_GENERATED}/${from})
    list(APPEND copies COMMAND ${CMAKE_COMMAND} -E copy ${SIGHTLINE_GENERATED}/${from} ${package}/src/${to})
  endwhile()
  add_custom_command(
    OUTPUT ${package}/LICENSE
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${package}/src ${package}/dist
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${source} ${package}
    ${copies}
    COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/LICENSE ${package}
    DEPENDS ${inputs}
    VERBATIM)
  target_sources(sightline-packages PRIVATE ${package}/LICENSE)
endfunction()

sightline_package(typescript sightline.types.ts generated/types.ts sightline.operations.ts generated/operations.ts)
sightline_package(csharp sightline.cs Schema.g.cs)
