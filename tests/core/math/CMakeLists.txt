posewire_test(core_math)
