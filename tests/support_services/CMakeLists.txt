posewire_library(tests_support_server)
target_compile_definitions(tests_support_services
  PRIVATE POSEWIRE_DEPLOY_DIR="${PROJECT_SOURCE_DIR}/deploy")
