posewire_test(core_base)
