#include "core/runtime/codec/bit_stream.h"

#include <bit>
#include <vector>

#include "gtest/gtest.h"
#include "tests/support/random.h"

namespace posewire::test {
namespace {

// Codes the same numbers in either direction, and gives what came out.
std::vector<uint64_t> CodeNumbers(BitStream& stream) {
  Random random(1);
  std::vector<uint64_t> out;
  for (int i = 0; i < 2000; ++i) {
    const uint64_t drawn = random.Bits() >> random.Int(0, 63);
    const uint64_t given = stream.reads() ? 0 : drawn;
    const auto predicted = std::bit_cast<float>(static_cast<uint32_t>(random.Bits()));
    const auto single = std::bit_cast<float>(static_cast<uint32_t>(given));
    out.push_back(stream.Bits(given, 64) ^ drawn);
    out.push_back(stream.Count(given) ^ drawn);
    out.push_back(stream.Index(given % 7, 7) ^ drawn % 7);
    out.push_back(stream.Difference(-static_cast<int64_t>(given / 4), random.Int(-5, 70)) +
                  drawn / 4);
    out.push_back(std::bit_cast<uint32_t>(stream.Float(single, predicted, random.Int(-30, 3))) ^
                  static_cast<uint32_t>(drawn));
    out.push_back(std::bit_cast<uint64_t>(stream.Double(std::bit_cast<double>(given))) ^ drawn);
  }
  return out;
}

TEST(BitStream, GivesBackEveryBitWhateverWasPredicted) {
  BitStream writer;
  const std::vector<uint64_t> no_errors(CodeNumbers(writer).size(), 0);
  BitStream reader = BitStream::Open(writer.Finish()).value();
  EXPECT_EQ(CodeNumbers(reader), no_errors);
  EXPECT_TRUE(reader.AtEnd());
}

TEST(BitStream, AReaderFailsPastItsEndItsRangesOrItsMemory) {
  const std::string bytes = WithChecksum("\xFF");
  const auto reader = [&] { return BitStream::Open(bytes).value(); };
  BitStream stream = reader();
  EXPECT_EQ(stream.Bits(0, 9), 0);
  EXPECT_FALSE(stream.ok());
  stream = reader();
  EXPECT_EQ(stream.Index(0, 3), 0);
  EXPECT_FALSE(stream.ok());
  stream = reader();
  EXPECT_TRUE(stream.Charge(BitStream::kMaxDecodedBytes));
  EXPECT_FALSE(stream.Charge(1));
}

}  // namespace
}  // namespace posewire::test
