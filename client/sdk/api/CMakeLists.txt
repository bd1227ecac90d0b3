posewire_library(common core_messages_encoding)
target_include_directories(client_sdk_api PUBLIC "${PROJECT_SOURCE_DIR}/include")
