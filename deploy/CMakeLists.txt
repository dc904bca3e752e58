install(DIRECTORY sample DESTINATION ${CMAKE_INSTALL_DATADIR}/sightline)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs haproxy kubernetes
        DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/sightline)
install(FILES shell/completion.bash RENAME sightline
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES shell/completion.bash RENAME sightlined
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES systemd/sightlined.service DESTINATION lib/systemd/system)
# Only the .deb writes outside the prefix.
install(FILES systemd/sightlined.default RENAME sightlined DESTINATION /etc/default
        COMPONENT settings EXCLUDE_FROM_ALL)

# A page is made from its program's --help, so the program must run here.
function(sightline_man_page target page)
  add_custom_command(
    OUTPUT ${page}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/shell/man-page $<TARGET_FILE:${target}> ${page}
    DEPENDS ${target} shell/man-page shell/man-page.awk
    VERBATIM)
  add_custom_target(${target}-man-page ALL DEPENDS ${page})
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endfunction()

if(NOT CMAKE_CROSSCOMPILING)
  sightline_man_page(sightline-cli sightline.1)
  sightline_man_page(sightlined sightlined.1)
endif()
