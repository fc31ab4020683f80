#include "core/experiments/split/split_calls.hpp"

namespace warpglass {

void to_json(Json& json, const MatricesTicket& value) {
  json = {{"process", value.process},
          {"descriptor", value.descriptor},
          {"nonce", value.nonce},
          {"size", {value.shape.m, value.shape.n, value.shape.k}}};
}

void from_json(const Json& json, MatricesTicket& value) {
  const Json& size = json.at("size");
  value = {.process = json.at("process"),
           .descriptor = json.at("descriptor"),
           .shape = {size.at(0), size.at(1), size.at(2)}};
  json.at("nonce").get_to(value.nonce);
}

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
