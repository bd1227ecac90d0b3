// A raw DEFLATE stream in pieces, each of which can be read once those before it have been.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct z_stream_s;  // NOLINT(readability-identifier-naming): zlib names it.

namespace posewire {

// A new one may go on with another's stream. Both classes take pieces of 1 byte to 2 GiB.
class Deflater {
 public:
  Deflater();
  ~Deflater();

  std::string Deflate(std::string_view piece);

 private:
  std::unique_ptr<z_stream_s> stream_;
};

class Inflater {
 public:
  Inflater();
  ~Inflater();

  // Nothing if the piece is malformed, or would give over `most` bytes.
  std::optional<std::string> Inflate(std::string piece, size_t most);

 private:
  std::unique_ptr<z_stream_s> stream_;
};

}  // namespace posewire
