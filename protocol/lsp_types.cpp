#include "protocol/lsp_types.hpp"

#include <algorithm>

namespace fixwright::protocol {
namespace {

std::size_t unsigned_member(const Json& json, const char* key) {
  const auto& value = json.at(key);
  if (!value.is_number_unsigned())
    throw RpcError(ErrorCode::invalid_params, std::string(key) + " must be a whole number from 0");
  return value.get<std::size_t>();
}

bool list_contains(const Json& list, const char* item) {
  return list.is_array() && std::find(list.begin(), list.end(), item) != list.end();
}

}  // namespace

void to_json(Json& json, const Position& position) {
  json = {{"line", position.line}, {"character", position.character}};
}
void from_json(const Json& json, Position& position) {
  position = {unsigned_member(json, "line"), unsigned_member(json, "character")};
}
void to_json(Json& json, const Range& range) {
  json = {{"start", range.start}, {"end", range.end}};
}
void from_json(const Json& json, Range& range) {
  range = {json.at("start").get<Position>(), json.at("end").get<Position>()};
}

std::string name(PositionEncoding encoding) {
  if (encoding == PositionEncoding::utf16) return "utf-16";
  return encoding == PositionEncoding::utf8 ? "utf-8" : "utf-32";
}

const Json& at_path(const Json& json, std::string_view pointer) {
  static const Json none;
  const Json::json_pointer path{std::string(pointer)};
  return json.contains(path) ? json.at(path) : none;
}

ClientCapabilities ClientCapabilities::read(const Json& capabilities) {
  ClientCapabilities client;
  // Every client must handle UTF-16, so we choose another encoding only if the client does not list UTF-16.
  if (const auto& offered = at_path(capabilities, "/general/positionEncodings"); !list_contains(offered, "utf-16")) {
    if (list_contains(offered, "utf-32")) client.encoding = PositionEncoding::utf32;
    if (list_contains(offered, "utf-8")) client.encoding = PositionEncoding::utf8;
  }
  const auto& diagnostics = at_path(capabilities, "/textDocument/publishDiagnostics");
  client.diagnostic_parts = {.related_information = at_path(diagnostics, "/relatedInformation") == true,
                             .code_description = at_path(diagnostics, "/codeDescriptionSupport") == true,
                             .data = at_path(diagnostics, "/dataSupport") == true};
  client.apply_edit = at_path(capabilities, "/workspace/applyEdit") == true;
  client.document_changes = at_path(capabilities, "/workspace/workspaceEdit/documentChanges") == true;
  client.message_requests = at_path(capabilities, "/window/showMessage").is_object();
  client.code_action_literals = at_path(capabilities, "/textDocument/codeAction/codeActionLiteralSupport").is_object();
  client.work_done_progress = at_path(capabilities, "/window/workDoneProgress") == true;
  client.markdown_hover = list_contains(at_path(capabilities, "/textDocument/hover/contentFormat"), "markdown");
  client.show_document = at_path(capabilities, "/window/showDocument/support") == true;
  client.experimental = at_path(capabilities, "/experimental");
  return client;
}

}  // namespace fixwright::protocol
