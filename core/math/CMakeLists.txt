posewire_library()
