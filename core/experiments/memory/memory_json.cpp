#include "core/experiments/memory/memory_json.hpp"

#include <tuple>
#include <utility>

#include "core/experiments/memory/layouts.hpp"
#include "core/experiments/memory/sandbox.hpp"

namespace warpglass::memory {

template <>
inline constexpr Keys<4> kKeys<Provenance>{"measured", "simulated", "recorded", "modelled"};
template <>
inline constexpr Keys<2> kKeys<Api>{"cuda", "opencl"};
template <>
inline constexpr Keys<3> kKeys<CallOutcome>{"succeeded", "failed", "withheld"};

namespace {

template <typename Whole, typename Part>
struct Member {
  const char* key;
  Part Whole::* part;
};

/// One list for each struct serves both writing and reading.
template <typename T>
constexpr std::tuple<> kMembers{};
template <>
constexpr std::tuple kMembers<Origin>{Member{"provenance", &Origin::provenance}, Member{"api", &Origin::api},
                                      Member{"device_name", &Origin::device_name},
                                      Member{"driver", &Origin::driver},
                                      Member{"memory_bytes", &Origin::memory_bytes}};
template <>
constexpr std::tuple kMembers<CallStatus>{Member{"outcome", &CallStatus::outcome},
                                          Member{"code", &CallStatus::code}};
template <>
constexpr std::tuple kMembers<Allocated>{Member{"status", &Allocated::status},
                                         Member{"pointer", &Allocated::pointer},
                                         Member{"pitch", &Allocated::pitch}};
template <>
constexpr std::tuple kMembers<Timing>{
    Member{"median_ms", &Timing::median_ms}, Member{"lower_quartile_ms", &Timing::lower_quartile_ms},
    Member{"upper_quartile_ms", &Timing::upper_quartile_ms}, Member{"samples", &Timing::samples}};
template <>
constexpr std::tuple kMembers<LifeStep>{
    Member{"stage", &LifeStep::stage},     Member{"status", &LifeStep::status},
    Member{"pointer", &LifeStep::pointer}, Member{"host", &LifeStep::host},
    Member{"device", &LifeStep::device},   Member{"free_bytes", &LifeStep::free_bytes}};
template <>
constexpr std::tuple kMembers<Life>{Member{"origin", &Life::origin},
                                    Member{"host_array_address", &Life::host_array_address},
                                    Member{"host_pointer_address", &Life::host_pointer_address},
                                    Member{"steps", &Life::steps}, Member{"verified", &Life::verified}};
template <>
constexpr std::tuple kMembers<Call>{Member{"kind", &Call::kind}, Member{"name", &Call::name},
                                    Member{"bytes", &Call::bytes}, Member{"value", &Call::value}};
template <>
constexpr std::tuple kMembers<Block>{Member{"name", &Block::name}, Member{"pointer", &Block::pointer},
                                     Member{"bytes", &Block::bytes}, Member{"state", &Block::state}};
template <>
constexpr std::tuple kMembers<Step>{Member{"call", &Step::call},
                                    Member{"status", &Step::status},
                                    Member{"effect", &Step::effect},
                                    Member{"pointer", &Step::pointer},
                                    Member{"other", &Step::other},
                                    Member{"value_read", &Step::value_read},
                                    Member{"free_bytes", &Step::free_bytes},
                                    Member{"blocks", &Step::blocks}};
template <>
constexpr std::tuple kMembers<Journal>{
    Member{"origin", &Journal::origin},         Member{"scenario", &Journal::scenario},
    Member{"cap_bytes", &Journal::cap_bytes},   Member{"free_at_start", &Journal::free_at_start},
    Member{"pool_bytes", &Journal::pool_bytes}, Member{"steps", &Journal::steps}};
template <>
constexpr std::tuple kMembers<LayoutShape>{Member{"layout", &LayoutShape::layout},
                                           Member{"extent", &LayoutShape::extent}};
template <>
constexpr std::tuple kMembers<LayoutResult>{
    Member{"origin", &LayoutResult::origin},     Member{"shape", &LayoutResult::shape},
    Member{"pointer", &LayoutResult::pointer},   Member{"pitch", &LayoutResult::pitch},
    Member{"by_pitch", &LayoutResult::by_pitch}, Member{"by_width", &LayoutResult::by_width},
    Member{"verified", &LayoutResult::verified}};
template <>
constexpr std::tuple kMembers<PitchResult>{Member{"origin", &PitchResult::origin},
                                           Member{"allocated", &PitchResult::allocated}};
template <>
constexpr std::tuple kMembers<Round>{Member{"size", &Round::size},   Member{"bytes", &Round::bytes},
                                     Member{"pitch", &Round::pitch}, Member{"to_host", &Round::to_host},
                                     Member{"usual", &Round::usual}, Member{"rival", &Round::rival}};
template <>
constexpr std::tuple kMembers<Comparison>{
    Member{"origin", &Comparison::origin}, Member{"contest", &Comparison::contest},
    Member{"rounds", &Comparison::rounds}, Member{"failure", &Comparison::failure}};
template <>
constexpr std::tuple kMembers<Question>{Member{"topic", &Question::topic},
                                        Member{"scenario", &Question::scenario},
                                        Member{"call", &Question::call},
                                        Member{"shape", &Question::shape},
                                        Member{"width_bytes", &Question::width_bytes},
                                        Member{"rows", &Question::rows}};
template <>
constexpr std::tuple kMembers<ComparisonSettings>{Member{"contest", &ComparisonSettings::contest},
                                                  Member{"most_bytes", &ComparisonSettings::most_bytes}};
template <>
constexpr std::tuple kMembers<Recording>{
    Member{"life", &Recording::life}, Member{"scenarios", &Recording::scenarios},
    Member{"layouts", &Recording::layouts}, Member{"comparisons", &Recording::comparisons}};

void expect(bool holds, std::string_view key) {
  if (!holds) throw Error("The data of a memory experiment is damaged at {}.", key);
}

template <typename T>
void check_read(const T& /*value*/) {}

void check_read(const Timing& time) {
  expect(time.samples > 0 && time.lower_quartile_ms >= 0 && time.median_ms > 0 &&
             time.lower_quartile_ms <= time.median_ms && time.median_ms <= time.upper_quartile_ms &&
             time.upper_quartile_ms < 1e9,
         "median_ms");
}

void check_read(const Life& life) {
  expect(std::ranges::equal(life.steps, every<LifeStage>(), {}, &LifeStep::stage), "steps");
  for (const LifeStep& step : life.steps)
    expect(step.host.size() == kLifeValues && (step.device.empty() || step.device.size() == kLifeValues),
           "host");
}

void check_read(const Journal& journal) {
  expect(journal.steps.size() <= kMostCalls, "steps");
  expect(journal.cap_bytes <= kLargestCap && journal.pool_bytes <= journal.cap_bytes, "cap_bytes");
  for (const Step& step : journal.steps) {
    expect(step.blocks.size() <= kMostCalls, "blocks");
    for (const Block& block : step.blocks) expect(block.bytes <= journal.cap_bytes, "bytes");
  }
}

void check_read(const LayoutResult& result) {
  const Dim3 extent = result.shape.extent;
  check_extent(extent);
  expect(result.pitch >= extent.x * kElementBytes && result.pitch <= kMebibyte &&
             result.pitch % kElementBytes == 0,
         "pitch");
  expect(result.by_pitch.size() == volume(extent) && result.by_width.size() == volume(extent), "by_pitch");
}

void check_read(const Comparison& comparison) {
  constexpr std::size_t kMostRounds = 16;
  expect(comparison.rounds.size() <= kMostRounds, "rounds");
}

template <typename T>
constexpr bool kIsOptional = requires(T value) { value.has_value(); };
template <typename T>
constexpr bool kIsList = requires(T value) { value.emplace_back(); };
template <typename T>
constexpr bool kIsListedStruct = std::tuple_size_v<decltype(kMembers<T>)> != 0;

template <typename T>
Json written(const T& value) {
  Json json;
  if constexpr (std::is_enum_v<T>) {
    json = key_of(value);
  } else if constexpr (kIsOptional<T>) {
    if (value) json = written(*value);
  } else if constexpr (kIsList<T>) {
    json = Json::array();
    for (const auto& item : value) json.push_back(written(item));
  } else if constexpr (kIsListedStruct<T>) {
    std::apply([&](auto... member) { ((json[member.key] = written(value.*member.part)), ...); }, kMembers<T>);
  } else {
    json = value;
  }
  return json;
}

template <typename T>
void read_into(const Json& json, T& value, std::string_view key = "its start") {
  if constexpr (std::is_enum_v<T>) {
    value = parse_key<T>(json.get<std::string>(), key);
  } else if constexpr (kIsOptional<T>) {
    if (!json.is_null()) read_into(json, value.emplace(), key);
  } else if constexpr (kIsList<T>) {
    expect(json.is_array(), key);
    for (const Json& item : json) read_into(item, value.emplace_back(), key);
  } else if constexpr (kIsListedStruct<T>) {
    std::apply([&](auto... member) { (read_into(json.at(member.key), value.*member.part, member.key), ...); },
               kMembers<T>);
    check_read(value);
  } else if constexpr (std::is_same_v<T, Dim3>) {
    for (const Axis axis : kAxes) read_into(json.at(static_cast<std::size_t>(axis)), value[axis], key);
  } else {
    // The library would wrap a number that does not fit.
    if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
      expect(json.is_number_unsigned()
                 ? std::in_range<T>(json.get<std::uint64_t>())
                 : json.is_number_integer() && std::in_range<T>(json.get<std::int64_t>()),
             key);
    }
    json.get_to(value);
  }
}

}  // namespace

void to_json(Json& json, const Question& value) {
  json = written(value);
}
void from_json(const Json& json, Question& value) {
  read_into(json, value);
}
void to_json(Json& json, const ComparisonSettings& value) {
  json = written(value);
}
void from_json(const Json& json, ComparisonSettings& value) {
  read_into(json, value);
}
void to_json(Json& json, const Life& value) {
  json = written(value);
}
void from_json(const Json& json, Life& value) {
  read_into(json, value);
}
void to_json(Json& json, const Journal& value) {
  json = written(value);
}
void from_json(const Json& json, Journal& value) {
  read_into(json, value);
}
void to_json(Json& json, const LayoutResult& value) {
  json = written(value);
}
void from_json(const Json& json, LayoutResult& value) {
  read_into(json, value);
}
void to_json(Json& json, const PitchResult& value) {
  json = written(value);
}
void from_json(const Json& json, PitchResult& value) {
  read_into(json, value);
}
void to_json(Json& json, const Comparison& value) {
  json = written(value);
}
void from_json(const Json& json, Comparison& value) {
  read_into(json, value);
}
void to_json(Json& json, const Recording& value) {
  json = written(value);
}
void from_json(const Json& json, Recording& value) {
  read_into(json, value);
}

}  // namespace warpglass::memory
