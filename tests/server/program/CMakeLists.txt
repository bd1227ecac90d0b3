find_package(CURL REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
posewire_test(server_store tests_support_server tests_support_services CURL::libcurl
  nlohmann_json::nlohmann_json)
