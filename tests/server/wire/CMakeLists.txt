posewire_test(server_wire)
