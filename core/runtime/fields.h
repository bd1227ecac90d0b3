// The one list of a struct's fields, which both writes and reads it in a bundle.
#pragma once

// Every field must have the same size on every platform, so size_t and long will not do.
#define POSEWIRE_FIELDS(...)              \
  template <typename Archive>             \
  void TransferFields(Archive& archive) { \
    archive(__VA_ARGS__);                 \
  }
