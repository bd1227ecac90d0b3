cmake_minimum_required(VERSION 3.25)
project(posewire VERSION 1.0.0 LANGUAGES C CXX)

option(POSEWIRE_BUILD_TESTS "Build the tests" ON)
option(POSEWIRE_RUNTIME_ONLY "Build only the runtime and its hash tests" OFF)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(Toolchain)
include(Fuzz)
include(Sanitizers)
include(Targets)
include(Layers)

# These need only the headers of Highway and xxHash, so they are easy to build for another platform.
if(POSEWIRE_RUNTIME_ONLY)
  enable_testing()
  posewire_add_folders(core/runtime)
  include(RuntimeLibrary)
  posewire_add_folders(client/js)
  if(POSEWIRE_BUILD_TESTS)
    posewire_add_folders(core/compiler/clip tests/determinism/kernels tests/determinism/player)
  endif()
  return()
endif()

# cmake/Sdk.cmake reads the targets that the folders find.
set(CMAKE_FIND_PACKAGE_TARGETS_GLOBAL ON)
find_package(Threads REQUIRED)
# From version 22 only its own package knows what it links, and Debian 12's has none.
set(posewire_protobuf_mode CONFIG)
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
  set(posewire_protobuf_mode MODULE)
  find_package(Protobuf MODULE REQUIRED)
endif()
find_package(absl CONFIG REQUIRED)
find_package(gRPC CONFIG REQUIRED)

posewire_add_folders(proto core common wire engine server client)
include(RuntimeLibrary)
include(Sdk)
include(Install)
include(Package)

if(POSEWIRE_BUILD_TESTS)
  enable_testing()
  find_package(GTest CONFIG REQUIRED)
  posewire_add_folders(examples/cpp tests)
endif()

posewire_check_layers()
include(QuickBuild)
