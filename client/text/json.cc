#include "client/text/json.h"

#include <cmath>

#include "client/text/scalars.h"

namespace posewire::text {

Json JsonNumber(double number) {
  return std::isfinite(number) ? Json::parse(ShortestText(number)) : Json();
}

Json JsonNumber(float number) {
  return std::isfinite(number) ? Json::parse(ShortestText(number)) : Json();
}

std::string JsonText(const Json& value, int indent) {
  return value.dump(indent, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
}

}  // namespace posewire::text
