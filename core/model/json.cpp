#include "core/model/json.hpp"

#include <array>

#include "core/model/error.hpp"

namespace warpglass {
namespace {

// Each `fields` lists a type's members once, for writing and for reading. Each `names` follows its enum.
// clang-format off
constexpr auto names(Api /*tag*/) { return std::array{id_prefix(Api::Cuda), id_prefix(Api::OpenCl)}; }
constexpr auto names(ElementType /*tag*/) { return std::array{"int32", "float32"}; }
constexpr auto names(Fill /*tag*/) { return std::array{"random", "zeros", "ones", "iota"}; }
constexpr auto names(FindingKind /*tag*/) { return std::array{"invalid-launch", "timeout", "out-of-bounds", "misaligned", "divergent-barrier",
  "assertion-failed", "stack-overflow", "device-fault", "output-truncated", "sampled"}; }
constexpr auto names(Severity /*tag*/) { return std::array{"error", "warning", "note"}; }
constexpr auto names(Provenance /*tag*/) { return std::array{"measured", "simulated", "recorded", "modelled"}; }
// clang-format on

template <typename T, typename Model>
concept Is = std::same_as<std::remove_const_t<T>, Model>;

void fields(Is<ComputeCapability> auto& value, const auto& field) {
  field("major", value.major);
  field("minor", value.minor);
}

void fields(Is<LaunchLimits> auto& value, const auto& field) {
  field("max_threads_per_block", value.max_threads_per_block);
  field("max_block", value.max_block);
  field("max_grid", value.max_grid);
  field("shared_bytes_per_block", value.shared_bytes_per_block);
  field("shared_bytes_per_block_opt_in", value.shared_bytes_per_block_opt_in);
}

void fields(Is<SmLimits> auto& value, const auto& field) {
  field("max_blocks", value.max_blocks);
  field("max_threads", value.max_threads);
  field("registers", value.registers);
  field("registers_per_block", value.registers_per_block);
  field("shared_bytes", value.shared_bytes);
  field("reserved_shared_bytes_per_block", value.reserved_shared_bytes_per_block);
}

void fields(Is<DeviceAttribute> auto& value, const auto& field) {
  field("name", value.name);
  field("value", value.value);
}

void fields(Is<DeviceSpec> auto& value, const auto& field) {
  field("id", value.id);
  field("name", value.name);
  field("api", value.api);
  field("driver", value.driver);
  field("compute_capability", value.compute_capability);
  field("memory_bytes", value.memory_bytes);
  field("sm_count", value.sm_count);
  field("warp_size", value.warp_size);
  field("limits", value.limits);
  field("sm_limits", value.sm_limits);
  field("attributes", value.attributes);
  field("sources", value.sources);
}

void fields(Is<Finding> auto& value, const auto& field) {
  field("kind", value.kind);
  field("severity", value.severity);
  field("line", value.line);
  field("message", value.message);
}

void fields(Is<BufferShape> auto& value, const auto& field) {
  field("rows", value.rows);
  field("columns", value.columns);
}

void fields(Is<BufferArgument> auto& value, const auto& field) {
  field("shape", value.shape);
  field("fill", value.fill);
  field("copy_back", value.copy_back);
}

void fields(Is<Argument> auto& value, const auto& field) {
  field("name", value.name);
  field("type", value.type);
  field("scalar", value.scalar);
  field("buffer", value.buffer);
}

void fields(Is<SourceFile> auto& value, const auto& field) {
  field("name", value.name);
  field("text", value.text);
}

void fields(Is<LaunchRequest> auto& value, const auto& field) {
  field("source", value.source.main);
  field("headers", value.source.headers);
  field("kernel", value.kernel);
  field("grid", value.launch.grid);
  field("block", value.launch.block);
  field("shared_bytes", value.launch.shared_bytes);
  field("arguments", value.arguments);
  field("records_threads", value.records_threads);
  field("timeout_seconds", value.timeout_seconds);
}

void fields(Is<StepTimes> auto& value, const auto& field) {
  field("compile_ms", value.compile_ms);
  field("compile_reused", value.compile_reused);
  field("copy_in_ms", value.copy_in_ms);
  field("kernel_ms", value.kernel_ms);
  field("copy_out_ms", value.copy_out_ms);
}

void fields(Is<KernelResources> auto& value, const auto& field) {
  field("registers", value.registers);
  field("static_shared_bytes", value.static_shared_bytes);
}

void fields(Is<Buffer> auto& value, const auto& field) {
  field("name", value.name);
  field("type", value.type);
  field("shape", value.shape);
}

void fields(Is<ThreadLog> auto& value, const auto& field) {
  field("has_warps", value.has_warps);
  field("has_sms", value.has_sms);
  field("has_times", value.has_times);
  field("clock_step_ns", value.clock_step_ns);
  field("block_stride", value.block_stride);
}

void fields(Is<Trace> auto& value, const auto& field) {
  field("provenance", value.provenance);
  field("device", value.device);
  field("request", value.request);
  field("times", value.times);
  field("resources", value.resources);
  field("buffers", value.buffers);
  field("thread_log", value.thread_log);
  field("findings", value.findings);
}

struct IgnoreField {
  void operator()(const char* /*key*/, const auto& /*member*/) const {}
};

template <typename T>
concept Record = requires(T& value, IgnoreField field) { fields(value, field); };
template <typename T>
concept Named = requires(T value) { names(value); };
template <typename T>
concept Optional = std::same_as<T, std::optional<typename T::value_type>>;
template <typename T>
concept List = std::same_as<T, std::vector<typename T::value_type>>;

template <typename T>
Json write(const T& value) {
  if constexpr (Named<T>) {
    return names(value).at(static_cast<std::size_t>(value));
  } else if constexpr (Optional<T>) {
    return value ? write(*value) : Json();
  } else if constexpr (List<T>) {
    Json list = Json::array();
    for (const auto& item : value) list.push_back(write(item));
    return list;
  } else if constexpr (Record<T>) {
    Json object = Json::object();
    fields(value, [&](const char* key, const auto& member) { object[key] = write(member); });
    return object;
  } else {
    return value;
  }
}

template <typename T>
void read(const Json& json, T& value) {
  if constexpr (Named<T>) {
    const auto known = names(value);
    const auto name = std::find(known.begin(), known.end(), json.get<std::string>());
    if (name == known.end()) throw Error("{} is not a name that this release knows.", json_text(json));
    value = static_cast<T>(name - known.begin());
  } else if constexpr (Optional<T>) {
    typename T::value_type present{};
    if (!json.is_null()) read(json, present);
    value = json.is_null() ? T() : T(std::move(present));
  } else if constexpr (List<T>) {
    value.clear();
    for (const Json& item : json) read(item, value.emplace_back());
  } else if constexpr (Record<T>) {
    fields(value, [&](const char* key, auto& member) { read(json.at(key), member); });
  } else {
    json.get_to(value);
  }
}

}  // namespace

std::string json_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

// clang-format off
void to_json(Json& json, const DeviceSpec& value) { json = write(value); }
void from_json(const Json& json, DeviceSpec& value) { read(json, value); }
void to_json(Json& json, const Finding& value) { json = write(value); }
void from_json(const Json& json, Finding& value) { read(json, value); }
void to_json(Json& json, const LaunchRequest& value) { json = write(value); }
void from_json(const Json& json, LaunchRequest& value) { read(json, value); }
void to_json(Json& json, const Trace& value) { json = write(value); }
void from_json(const Json& json, Trace& value) { read(json, value); }
// clang-format on

}  // namespace warpglass
