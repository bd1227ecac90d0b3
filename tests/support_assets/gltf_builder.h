// Small glTF files.
#pragma once

#include <cstring>
#include <string>
#include <vector>

namespace posewire {

template <typename T>
std::string Packed(const std::vector<T>& values) {
  std::string bytes(values.size() * sizeof(T), '\0');
  std::memcpy(bytes.data(), values.data(), bytes.size());
  return bytes;
}

// Pads the chunks, and gives them their headers.
std::string GlbOf(std::string json, std::string binary);

// Views and accessors are numbered from 0 in the order added. JSON is written with single quotes.
class GltfBuilder {
 public:
  // `more` is further members, each with a leading comma.
  void View(const std::string& bytes, const std::string& more = "");
  void Accessor(const std::string& members);
  // A view and an accessor of it.
  void Floats(const std::vector<float>& values, int width);

  const std::string& binary() const { return binary_; }

  // With the given top-level members. The buffer is at `uri`, or by default in a data URI.
  std::string Text(const std::string& members, const std::string& uri = "") const;
  std::string Glb(const std::string& members) const;

 private:
  std::string Json(const std::string& members, const std::string& buffer) const;

  std::string binary_;
  std::vector<std::string> views_;
  std::vector<std::string> accessors_;
};

// A clip of one channel, from accessor 0's times and accessor 1's values.
std::string OneChannelClip(const std::string& name, int node, const std::string& path,
                           const std::string& interpolation = "LINEAR");

}  // namespace posewire
