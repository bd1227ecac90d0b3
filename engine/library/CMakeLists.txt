find_package(OpenSSL REQUIRED)
posewire_library(common core_compile engine_limits OpenSSL::Crypto)
