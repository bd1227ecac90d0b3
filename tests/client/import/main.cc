// The tests import as `posewire` does, in a child process that is this program again.

#include <gmock/gmock.h>

#include "client/import/isolation.h"

int main(int argc, char** argv) {
  posewire::HandleReaderSubcommand(argc, argv);
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
