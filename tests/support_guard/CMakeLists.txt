find_program(OPENSSL_PROGRAM openssl REQUIRED)
posewire_library(wire server_limits tests_support_server)
target_compile_definitions(tests_support_guard PRIVATE OPENSSL_PROGRAM="${OPENSSL_PROGRAM}")
