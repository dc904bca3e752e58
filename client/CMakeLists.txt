add_subdirectory(c)
if(SIGHTLINE_PROGRAMS)
  add_subdirectory(cli)
endif()
