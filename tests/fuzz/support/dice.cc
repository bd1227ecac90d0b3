#include "tests/fuzz/support/dice.h"

#include <bit>
#include <cmath>
#include <cstring>

namespace posewire::fuzz {

double Dice::NumberFor(double old) {
  switch (Int(0, 5)) {
    case 0:
      return Real(0, 1);
    case 1:
      return old * Pick<double>({-1, 0.5, 2, 1e-3, 1e3});
    case 2:
      return old + Pick<double>({1, 0.5, 1e-3, 1e-7, 1e-12}) * Pick({-1, 1});
    case 3:
      return Pick<double>({0, 0, 1, 2, 0.5, 0.25, 1.0 / 60, 60, 90, 180, 360, 1000, 3600});
    default:
      return Pick<double>({0,      5e-324, 1e-300, 1e-44, 1e-30,    1e-12, 1e-9,
                           1e-6,   1e-3,   1,      1e6,   1e9,      1e9,   0x1p31,
                           0x1p53, 0x1p64, 3e38,   1e308, INFINITY, NAN}) *
             Pick({1, 1, -1});
  }
}

int64_t Dice::IntegerFor(int64_t old) {
  const auto bits = static_cast<uint64_t>(old);
  switch (Int(0, 6)) {
    case 0:
    case 1:
      return Int(0, 8);
    case 2:
      return static_cast<int64_t>(bits + Pick({-2, -1, 1, 2}));
    case 3:
      return static_cast<int64_t>(bits ^ (uint64_t{1} << Int(0, 63)));
    case 4:
      return static_cast<int64_t>((uint64_t{1} << Pick({7, 8, 15, 16, 31, 32, 53, 62, 63})) -
                                  Int(0, 1));
    case 5:
      return Int(-1, 70);
    default:
      // Saved states hold doubles as integers.
      return std::bit_cast<int64_t>(NumberFor(std::bit_cast<double>(old)));
  }
}

void Dice::ChangeBytes(std::string& bytes) {
  const size_t size = bytes.size();
  if (mutator_ != nullptr) {
    bytes.resize(size + 64);
    bytes.resize(mutator_(reinterpret_cast<uint8_t*>(bytes.data()), size, bytes.size()));
    return;
  }
  const size_t at = Index(size + 1);
  const size_t removed = Pick({0, 1, 1, 1, 9});
  const size_t added = Pick({0, 1, 1});
  bytes.replace(at, removed, added, static_cast<char>(Bits()));
}

void Dice::ChangeWord(std::string& bytes) {
  uint32_t word = 0;
  if (bytes.size() < sizeof word) return;
  char* const place = &bytes[Index(bytes.size() / sizeof word) * sizeof word];
  std::memcpy(&word, place, sizeof word);
  word = Chance(0.7)
             ? std::bit_cast<uint32_t>(static_cast<float>(NumberFor(std::bit_cast<float>(word))))
             : static_cast<uint32_t>(IntegerFor(word));
  std::memcpy(place, &word, sizeof word);
}

}  // namespace posewire::fuzz
