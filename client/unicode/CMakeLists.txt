find_package(Iconv REQUIRED)

posewire_library(Iconv::Iconv absl::statusor)
