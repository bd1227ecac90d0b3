posewire_test(client_text)
