find_package(gRPC CONFIG REQUIRED)

include(Protos)
posewire_proto_library(proto_echo ROOT "${CMAKE_CURRENT_SOURCE_DIR}" FILES echo.proto)
posewire_proto_library(proto_echo_grpc GRPC ROOT "${CMAKE_CURRENT_SOURCE_DIR}" FILES echo.proto
  USES proto_echo gRPC::grpc++)

posewire_library(proto_echo_grpc absl::synchronization)
posewire_program(wire-benchmark tests_bench_wire tests_bench_support tests_support_server)
add_test(NAME Benchmark.Wire COMMAND wire-benchmark --quick)
