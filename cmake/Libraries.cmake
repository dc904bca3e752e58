# The libraries that other projects link. Sightline's own programs and tests link the static
# targets; each shared library here is made of one's objects, and exports only what is SL_API.

include(CMakePackageConfigHelpers)

# Relative, so that an installed tree can be moved.
file(RELATIVE_PATH headers_from_pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})

# sightline_library(NAME STATIC_TARGET DESCRIPTION [INCLUDE_FOLDER...]) makes Sightline::NAME, and
# the library and pkg-config file that are named after the static target.
function(sightline_library name library description)
  set(target ${library}-shared)
  add_library(${target} SHARED $<TARGET_OBJECTS:${library}>)
  add_library(Sightline::${name} ALIAS ${target})
  target_link_libraries(${target} PRIVATE ${library})
  target_link_options(${target} PRIVATE LINKER:--exclude-libs,ALL LINKER:--as-needed
                      LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
  foreach(folder core/include ${ARGN})
    target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/${folder}>)
  endforeach()
  foreach(folder ${ARGN})
    install(DIRECTORY ${folder}/ TYPE INCLUDE)
  endforeach()
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${library}
    EXPORT_NAME ${name}
    LINKER_LANGUAGE C
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  install(TARGETS ${target} EXPORT Sightline INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

  configure_file(cmake/library.pc.in pkgconfig/${library}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/pkgconfig/${library}.pc
          DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

sightline_library(sightline sightline "Spatial queries on game worlds, in-process" core/include)
if(SIGHTLINE_FORMATS)
  sightline_library(formats sightline-formats "Readers of level files" core/formats/include)
endif()
if(SIGHTLINE_CLIENT)
  sightline_library(client sightline-client "Client of the Sightline daemon"
                    client/c/include common/include)
endif()

# Source that was written for an earlier minor version still compiles, though its binaries do not load.
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Sightline)
write_basic_package_version_file(SightlineConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT Sightline NAMESPACE Sightline:: FILE SightlineConfig.cmake DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/SightlineConfigVersion.cmake DESTINATION ${package_folder})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/sightline RENAME copyright)
