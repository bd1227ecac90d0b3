# The whole SDK, for the project's own programs. cmake/Sdk.cmake makes the targets that games link.
add_library(client_sdk INTERFACE)
target_link_libraries(client_sdk INTERFACE client_sdk_embedded client_sdk_remote)
