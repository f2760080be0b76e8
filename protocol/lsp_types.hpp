#pragma once

#include <cstdint>
#include <string>

#include "protocol/connection.hpp"

// The types of the Language Server Protocol 3.17 that are too structured to be written as JSON literals.
namespace fixwright::protocol {

struct Position {
  std::size_t line = 0;
  std::size_t character = 0;
};

struct Range {
  Position start;
  Position end;
};

void to_json(Json& json, const Position& position);
void from_json(const Json& json, Position& position);
void to_json(Json& json, const Range& range);
void from_json(const Json& json, Range& range);

enum class MessageType : std::uint8_t { error = 1, warning, info, log };
enum class DiagnosticSeverity : std::uint8_t { error = 1, warning, information, hint };
enum class PositionEncoding : std::uint8_t { utf16, utf8, utf32 };

std::string name(PositionEncoding encoding);

/// The optional fields of a diagnostic that a client supports.
struct DiagnosticParts {
  bool related_information = false;
  bool code_description = false;
  bool data = false;
};

/// What a client supports, read once from its `initialize` request.
struct ClientCapabilities {
  PositionEncoding encoding = PositionEncoding::utf16;
  DiagnosticParts diagnostic_parts;
  bool apply_edit = false;
  bool document_changes = false;
  bool message_requests = false;
  bool code_action_literals = false;
  bool work_done_progress = false;
  bool markdown_hover = false;
  bool show_document = false;
  Json experimental;

  static ClientCapabilities read(const Json& capabilities);
};

/// Returns the value at a JSON pointer such as "/a/b", or null if there is none.
const Json& at_path(const Json& json, std::string_view pointer);

}  // namespace fixwright::protocol
