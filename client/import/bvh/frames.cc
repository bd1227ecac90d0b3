#include "client/import/bvh/frames.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "client/import/common/scene.h"
#include "client/import/common/words.h"
#include "core/base/names.h"
#include "core/base/status.h"

namespace posewire {
namespace {

// Frames a second. Each also has a rate for television, 1000/1001 of it.
constexpr std::array kUsualRates = {6,  12, 15,  24,  25,  30,  45,  48,  50,  60,  72,  75,
                                    90, 96, 100, 120, 144, 150, 180, 240, 300, 360, 480, 960};

// The time of a frame at a usual rate, if `written` is that rounded or cut short. An error in the
// sixth decimal adds up to whole frames in a long take.
double UnroundedFrameTime(double written) {
  double last_place = 1;
  while (last_place > 1e-12 && std::abs(std::remainder(written, last_place)) > last_place * 1e-3) {
    last_place /= 10;
  }
  if (written < last_place) return written;
  for (const double stretch : {1.0, 1.001}) {
    for (const int rate : kUsualRates) {
      const double exact = stretch / rate;
      const double error = written - exact;
      const bool as_float = std::abs(error) < 1e-7 * exact;
      const bool as_decimal = error > -last_place && error <= last_place / 2;
      // 0.008 and 0.03 are more likely meant as they stand.
      if (as_float || (as_decimal && std::abs(error) < 0.021 * exact)) return exact;
    }
  }
  return written;
}

// With the point.
size_t DecimalsOf(std::string_view number) {
  return number.size() - std::min(number.find_first_of(".,"), number.size());
}

// Most exporters pad each number with zeros to a fixed length, which shows when the very last one
// is cut short.
bool EndsMidNumber(std::span<const std::string_view> values, size_t channels) {
  if (values.size() <= channels) return false;
  const size_t usual = DecimalsOf(values[values.size() - 1 - channels]);
  // The first frame is often a T-pose of bare zeros.
  for (size_t i = 2 * channels - 1; i + 1 < values.size(); i += channels) {
    if (DecimalsOf(values[i]) != usual) return false;
  }
  const auto padded = [&](std::string_view v) { return DecimalsOf(v) == usual && v.back() == '0'; };
  return DecimalsOf(values.back()) < usual && std::ranges::any_of(values, padded);
}

// With values to spare, either the frames are miscounted, which does little harm, or the channels.
absl::Status CheckFirstLine(std::string_view values, size_t channels) {
  TakeWord(values);
  std::string_view line = values.substr(0, values.find_first_of("\r\n"));
  size_t on_line = 1;
  while (!TakeWord(line).empty()) ++on_line;
  if (on_line % channels == 0 || on_line < channels) return absl::OkStatus();
  return BadAsset(absl::StrCat("its first frame has ", on_line, " values, but its joints have ",
                               channels, " channels"));
}

// Takes `Frames: 30` or `Frame Time: 0.5` off the text. NaN if the text starts otherwise.
double TakeSetting(std::string_view label, std::string_view& text) {
  for (std::string_view wanted; !(wanted = TakeWord(label)).empty();) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    if (absl::AsciiStrToLower(std::string(text.substr(0, wanted.size()))) != wanted) return NAN;
    text.remove_prefix(wanted.size());
  }
  text.remove_prefix(std::min(text.find_first_not_of(" \t:"), text.size()));
  return ParseNumber(TakeWord(text));
}

}  // namespace

absl::StatusOr<BvhFrames> ReadBvhFrames(std::string_view text, size_t channels,
                                        std::vector<std::string>& warnings) {
  const double count = TakeSetting("frames", text);
  const double frame_time = TakeSetting("frame time", text);
  std::vector<std::string_view> words;
  for (std::string_view rest = text, word; !(word = TakeWord(rest)).empty();) words.push_back(word);
  const bool stated = count >= 0 && count == std::floor(count) && !std::isnan(frame_time);
  if (!stated || (count > 1 && frame_time <= 0)) {
    return BadAsset(words.size() <= 2
                        ? "the file is cut off before its first frame"
                        : "MOTION must give a whole number of Frames, then a Frame Time above 0");
  }
  if (channels == 0) return BadAsset("its joints have no channels");
  if (const size_t whole = words.size() / channels; static_cast<double>(whole) < count) {
    return BadAsset(
        absl::StrCat("the file is cut off: it has ", whole, " of its ", count, " frames"));
  }
  if (!text.empty() && !absl::ascii_isspace(text.back()) && EndsMidNumber(words, channels)) {
    return BadAsset("the file is cut off in its last number");
  }
  BvhFrames frames{static_cast<size_t>(count), count > 1 ? UnroundedFrameTime(frame_time) : 0};
  const size_t wanted = frames.count * channels;
  if (words.size() > wanted) {
    POSEWIRE_RETURN_IF_ERROR(CheckFirstLine(text, channels));
    warnings.push_back(absl::StrCat("it has ", words.size() - wanted, " values after its ",
                                    frames.count, " frames, which are left out"));
  }
  frames.values.reserve(wanted);
  for (size_t i = 0; i < wanted; ++i) {
    if (!std::isnan(frames.values.emplace_back(ParseNumber(words[i])))) continue;
    return BadAsset(absl::StrCat("frame ", i / channels + 1, " holds ", Quoted(words[i]),
                                 ", which is not a finite number"));
  }
  return frames;
}

}  // namespace posewire
