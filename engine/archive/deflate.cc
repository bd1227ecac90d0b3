#include "engine/archive/deflate.h"

#include <zlib.h>

#include <new>

namespace posewire {
namespace {

constexpr int kRawStream = -MAX_WBITS;
// The best of the levels that do no lazy matching.
constexpr int kLevel = 3;
constexpr int kMemoryLevel = 8;
// What every sync flush ends in.
constexpr std::string_view kFlushEnd("\0\0\xFF\xFF", 4);

// Runs `code`, which is deflate() or inflate(), over all the input. Nothing if that fails or gives
// over `most` bytes.
std::optional<std::string> RunStream(z_stream& stream, int (*code)(z_streamp, int),
                                     std::string_view input, size_t most) {
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(input.data()));
  stream.avail_in = static_cast<uInt>(input.size());
  const size_t room = input.size() + 1024;
  std::string output;
  do {
    output.resize(output.size() + room);
    stream.next_out = reinterpret_cast<Bytef*>(&output[output.size() - room]);
    stream.avail_out = static_cast<uInt>(room);
    const int outcome = code(&stream, Z_SYNC_FLUSH);
    output.resize(output.size() - stream.avail_out);
    if ((outcome != Z_OK && outcome != Z_BUF_ERROR) || output.size() > most) return std::nullopt;
  } while (stream.avail_out == 0);
  return output;
}

}  // namespace

Deflater::Deflater() : stream_(std::make_unique<z_stream>()) {
  if (deflateInit2(stream_.get(), kLevel, Z_DEFLATED, kRawStream, kMemoryLevel,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
}

Deflater::~Deflater() { deflateEnd(stream_.get()); }

std::string Deflater::Deflate(std::string_view piece) {
  std::string output = RunStream(*stream_, deflate, piece, std::string::npos).value();
  output.resize(output.size() - kFlushEnd.size());
  return output;
}

Inflater::Inflater() : stream_(std::make_unique<z_stream>()) {
  if (inflateInit2(stream_.get(), kRawStream) != Z_OK) throw std::bad_alloc();
}

Inflater::~Inflater() { inflateEnd(stream_.get()); }

std::optional<std::string> Inflater::Inflate(std::string piece, size_t most) {
  piece += kFlushEnd;
  return RunStream(*stream_, inflate, piece, most);
}

}  // namespace posewire
