#include "client/text/scalars.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "core/base/names.h"
#include "core/base/status.h"

namespace posewire::text {
namespace {

constexpr std::string_view kUnspecified = "UNSPECIFIED";
// Every whole number up to this is exact in a double.
constexpr double kLargestExact = 0x1p53;

std::string Lowered(std::string_view text) { return absl::AsciiStrToLower(std::string(text)); }

std::string_view WithoutSign(std::string_view text) {
  return text.substr(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
}

bool IsHex(std::string_view text) { return text.starts_with("0x"); }

// Decimal digits only: the library would also take "inf", hexadecimal floats and spaces.
std::optional<double> Decimal(std::string_view text) {
  double number = 0;
  if (text.find_first_not_of("0123456789+-.eE") != std::string_view::npos ||
      !absl::SimpleAtod(std::string(text), &number)) {
    return std::nullopt;
  }
  return number;
}

// Such as `1/60`.
std::optional<double> Fraction(std::string_view text) {
  const size_t slash = text.find('/');
  if (slash == std::string_view::npos) return std::nullopt;
  const auto part = [](std::string_view digits) {
    return Decimal(std::string(absl::StripAsciiWhitespace(std::string(digits))));
  };
  const std::optional<double> above = part(text.substr(0, slash));
  const std::optional<double> below = part(text.substr(slash + 1));
  return above && below ? std::optional(*above / *below) : std::nullopt;
}

bool NamesNonFinite(std::string_view text) {
  const std::string word = Lowered(WithoutSign(text));
  return word == ".nan" || word == ".inf" || word == "nan" || word == "inf" || word == "infinity";
}

template <typename Integer>
absl::StatusOr<Integer> ParseInteger(std::string_view text, Integer least, Integer most) {
  const auto wrong = [&] {
    return absl::InvalidArgumentError("expected a whole number from " + std::to_string(least) +
                                      " to " + std::to_string(most) + ", not " + Quoted(text));
  };
  const std::string_view digits = text.substr(IsHex(text) ? 2 : 0);
  Integer number = 0;
  const auto [end, error] =
      std::from_chars(digits.begin(), digits.end(), number, IsHex(text) ? 16 : 10);
  if (error != std::errc() || end != digits.end()) {
    // Such as 2.0 or 1e3, which some JSON writers make of whole numbers.
    const std::optional<double> real = Decimal(text);
    if (!real || *real != std::floor(*real) || std::abs(*real) >= kLargestExact ||
        *real < static_cast<double>(least)) {
      return wrong();
    }
    number = static_cast<Integer>(*real);
  }
  if (number < least || number > most) return wrong();
  return number;
}

template <typename Real>
std::string Shortest(Real number) {
  if (number == 0) return "0";
  std::array<char, 32> buffer{};
  return {buffer.data(), std::to_chars(buffer.begin(), buffer.end(), number).ptr};
}

}  // namespace

bool LooksLikeNumber(std::string_view text) {
  // `nan` and `inf` could be parameters; the spellings of YAML and of JSON writers could not.
  const std::string_view word = WithoutSign(text);
  return Decimal(text) ||
         (NamesNonFinite(text) && (word.starts_with('.') || word == "NaN" || word == "Infinity"));
}

absl::StatusOr<double> ParseDouble(std::string_view text) {
  if (NamesNonFinite(text)) {
    const bool nan = Lowered(text).ends_with("nan");
    return absl::InvalidArgumentError(std::string("must be a finite number, not ") +
                                      (nan ? "NaN" : "infinity"));
  }
  std::optional<double> number = Decimal(text);
  if (!number) number = Fraction(text);
  if (!number) {
    std::string with_point(text);
    std::ranges::replace(with_point, ',', '.');
    return absl::InvalidArgumentError("expected a number, not " + Quoted(text) +
                                      (Decimal(with_point) ? "; the decimal mark is a point" : ""));
  }
  if (!std::isfinite(*number)) {
    return absl::InvalidArgumentError(Quoted(text) + " is not a finite number");
  }
  return *number;
}

absl::StatusOr<float> ParseFloat(std::string_view text) {
  POSEWIRE_ASSIGN_OR_RETURN(const double wide, ParseDouble(text));
  // Read again, because rounding through a double can differ in the last bit.
  float number = 0;
  if (!absl::SimpleAtof(std::string(text), &number)) number = static_cast<float>(wide);
  if (!std::isfinite(number)) {
    return absl::InvalidArgumentError(Quoted(text) + " is too large to be a finite number");
  }
  return number;
}

absl::StatusOr<int64_t> ParseSigned(std::string_view text, int64_t least, int64_t most) {
  return ParseInteger(text, least, most);
}

absl::StatusOr<uint64_t> ParseUnsigned(std::string_view text, uint64_t most) {
  return ParseInteger<uint64_t>(text, 0, most);
}

std::optional<bool> ParseTrueOrFalse(std::string_view text) {
  const std::string word = Lowered(text);
  if (word != "true" && word != "false") return std::nullopt;
  return word == "true";
}

absl::StatusOr<bool> ParseBool(std::string_view text) {
  const std::string word = Lowered(text);
  if (word == "true" || word == "yes" || word == "on") return true;
  if (word == "false" || word == "no" || word == "off") return false;
  return absl::InvalidArgumentError("expected true or false, not " + Quoted(text));
}

std::string ShortName(const google::protobuf::EnumValueDescriptor& value) {
  // The first value is PREFIX_UNSPECIFIED.
  std::string_view prefix = value.type()->value(0)->name();
  prefix =
      prefix.ends_with(kUnspecified) ? prefix.substr(0, prefix.size() - kUnspecified.size()) : "";
  const std::string_view name = value.name();
  return Lowered(name.substr(name.starts_with(prefix) ? prefix.size() : 0));
}

absl::StatusOr<int> ParseEnum(std::string_view text, const google::protobuf::EnumDescriptor& type) {
  std::vector<std::string> names;
  for (int i = 0; i < type.value_count(); ++i) {
    const google::protobuf::EnumValueDescriptor& value = *type.value(i);
    if (value.name().ends_with(kUnspecified)) continue;
    names.push_back(ShortName(value));
    if (text == names.back() || text == value.name()) return value.number();
  }
  return absl::InvalidArgumentError(UnknownName("choice", text, names));
}

std::string ShortestText(double number) { return Shortest(number); }
std::string ShortestText(float number) { return Shortest(number); }

}  // namespace posewire::text
