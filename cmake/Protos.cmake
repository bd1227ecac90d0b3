# A library of the C++ that protoc makes from FILES, which are relative to ROOT (default: proto/).
# With GRPC it holds their service stubs instead of their messages.
function(posewire_proto_library target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "GRPC" "ROOT" "FILES;USES")
  set(root "${PROJECT_SOURCE_DIR}/proto")
  if(arg_ROOT)
    set(root "${arg_ROOT}")
  endif()
  set(out "${PROJECT_BINARY_DIR}/generated")
  file(MAKE_DIRECTORY "${out}")
  if(arg_GRPC)
    find_program(GRPC_CPP_PLUGIN grpc_cpp_plugin REQUIRED)
    set(suffix grpc.pb)
    set(generator "--grpc_out=${out}" "--plugin=protoc-gen-grpc=${GRPC_CPP_PLUGIN}")
  else()
    set(suffix pb)
    set(generator "--cpp_out=${out}")
  endif()

  set(sources)
  foreach(file IN LISTS arg_FILES)
    string(REGEX REPLACE "proto$" "${suffix}" stem "${out}/${file}")
    add_custom_command(
      OUTPUT "${stem}.cc" "${stem}.h"
      COMMAND protobuf::protoc "-I${root}" "-I${PROJECT_SOURCE_DIR}/proto" ${generator}
        "${root}/${file}"
      DEPENDS "${root}/${file}"
      VERBATIM)
    list(APPEND sources "${stem}.cc")
  endforeach()
  add_library(${target} STATIC ${sources})
  # protoc gives the same names to private tables in every file.
  set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)
  target_include_directories(${target} SYSTEM PUBLIC "${out}")
  target_compile_options(${target} PRIVATE -w)
  posewire_leave_unfuzzed(${target})
  target_link_libraries(${target} PUBLIC protobuf::libprotobuf ${arg_USES})
endfunction()
