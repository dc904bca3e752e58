# Shared, so that the generated protobuf symbols stay hidden from the program that links it.
add_library(sightline-client SHARED batch.c client.c operations.c socket.c upload.c)
target_include_directories(sightline-client PUBLIC include)
target_link_libraries(sightline-client PUBLIC sightline-served-types PRIVATE sightline-proto)
set_target_properties(sightline-client PROPERTIES
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# The paths are relative to the file, since `cmake --install --prefix` comes after configuring.
file(RELATIVE_PATH headers_from_pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
file(CONFIGURE OUTPUT sightline-client.pc @ONLY CONTENT [[
libdir=${pcfiledir}/..
includedir=${pcfiledir}/@headers_from_pkgconfig@

Name: sightline-client
Description: Client of the Sightline daemon
Version: @PROJECT_VERSION@
Cflags: -I${includedir}
Libs: -L${libdir} -lsightline-client
]])

install(TARGETS sightline-client)
install(DIRECTORY include/sightline TYPE INCLUDE)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/sightline-client.pc
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
