cmake_minimum_required(VERSION 3.25)
project(replica_example LANGUAGES C)

find_package(posewire-runtime REQUIRED)

add_executable(replica_example main.c)
target_link_libraries(replica_example PRIVATE posewire::runtime)
