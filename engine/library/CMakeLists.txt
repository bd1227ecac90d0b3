find_package(OpenSSL REQUIRED)
posewire_library(common core_compiler_graph core_messages_session engine_limits OpenSSL::Crypto)
