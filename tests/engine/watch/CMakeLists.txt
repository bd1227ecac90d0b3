posewire_test(engine_watch)
