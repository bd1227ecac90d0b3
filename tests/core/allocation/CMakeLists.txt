# A program of its own, since it replaces operator new.
posewire_test(tests_support)
