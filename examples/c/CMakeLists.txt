# A project of its own: copy this folder to start yours.
cmake_minimum_required(VERSION 3.21)
project(GameServer LANGUAGES C)

if(NOT TARGET Sightline::client)
  find_package(Sightline 0.1 REQUIRED)
endif()

add_executable(game_server game_server.c)
target_link_libraries(game_server PRIVATE Sightline::client m)
