#include "core/experiments/split/split_calls.hpp"

namespace warpglass {

void to_json(Json& json, const SensorReading& value) {
  json = {{"watts", value.watts ? Json(*value.watts) : Json()},
          {"celsius", value.celsius ? Json(*value.celsius) : Json()}};
}

void from_json(const Json& json, SensorReading& value) {
  const auto read = [&](const char* key) {
    return json.at(key).is_null() ? std::nullopt : std::optional(json.at(key).get<double>());
  };
  value = {read("watts"), read("celsius")};
}

}  // namespace warpglass
