find_package(CURL REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
posewire_test(tests_support_server CURL::libcurl nlohmann_json::nlohmann_json)
